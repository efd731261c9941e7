"""Paths, text files and safe writing, for every plugin that touches a file."""
