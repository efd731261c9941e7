"""Steps that write text files."""
