"""Entries that run other programs."""
