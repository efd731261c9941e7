"""Entries that test a value, and so choose between hops."""
