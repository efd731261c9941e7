"""The built-in job entries, by family."""
