"""Databases, for steps and entries. Start from `connecting.connect` and `writing.write_rows`."""
