"""Entries that run a script."""
