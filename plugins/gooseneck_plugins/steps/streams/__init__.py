"""Steps that hold, count and pick rows, whatever is in them."""
