"""Steps that read, write, check and transform XML."""
