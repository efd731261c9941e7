"""Steps that check rows."""
