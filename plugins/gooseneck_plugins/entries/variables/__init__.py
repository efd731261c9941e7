"""Entries that set variables."""
