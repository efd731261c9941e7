"""Steps that make rows or add made-up values."""
