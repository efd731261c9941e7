"""Kettle's XML files."""
