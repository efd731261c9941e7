"""OpenFormula, as the Formula step evaluates it."""
