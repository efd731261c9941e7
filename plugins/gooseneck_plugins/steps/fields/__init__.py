"""Steps that choose fields or set their values."""
