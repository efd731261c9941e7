"""Steps that run a script."""
