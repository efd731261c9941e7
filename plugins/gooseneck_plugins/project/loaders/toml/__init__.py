"""Jobs and transformations in TOML. `docs/toml.md` describes the format."""
