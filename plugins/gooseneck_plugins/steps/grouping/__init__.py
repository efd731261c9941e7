"""Steps that work on groups of rows with equal keys."""
