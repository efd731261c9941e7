"""Steps that read delimited and fixed-width text files."""
