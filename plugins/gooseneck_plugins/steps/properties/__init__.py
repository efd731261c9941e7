"""Steps that read and write properties files."""
