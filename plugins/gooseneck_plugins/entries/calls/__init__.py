"""Entries that run a job or a transformation."""
