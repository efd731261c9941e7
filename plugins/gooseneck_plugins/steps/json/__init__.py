"""Steps that read and write JSON and YAML."""
