"""Steps that run other programs."""
