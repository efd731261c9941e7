"""Steps that cut, join, search and clean text."""
