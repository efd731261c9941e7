"""The built-in steps, by family."""
