"""Steps that order rows, and drop the repeated ones."""
