"""Paths, text, output files and programs: what needs no settings and no rows."""
