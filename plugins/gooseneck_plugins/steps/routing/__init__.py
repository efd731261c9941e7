"""Steps that decide by a condition where rows go."""
