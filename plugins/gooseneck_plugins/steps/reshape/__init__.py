"""Steps that turn rows into fields, and fields into rows."""
