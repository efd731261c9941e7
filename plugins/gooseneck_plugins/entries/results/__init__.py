"""Entries that work on the file names in a job's result."""
