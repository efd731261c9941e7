"""Entries that test, move and delete files."""
