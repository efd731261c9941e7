"""Entries that run SQL and look at tables."""
