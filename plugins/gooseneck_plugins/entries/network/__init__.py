"""Entries that download files and send mail."""
