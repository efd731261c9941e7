"""Steps that set and read variables."""
