"""A project's files: loading them, their graphs, and `gooseneck.toml`."""
