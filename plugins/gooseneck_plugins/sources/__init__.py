"""Where the global variables come from."""
