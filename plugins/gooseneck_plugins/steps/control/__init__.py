"""Steps that steer rows without changing them."""
