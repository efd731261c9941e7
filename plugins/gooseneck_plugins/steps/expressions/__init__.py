"""Steps that evaluate Java expressions and formulas."""
