"""`gooseneck new`: writing the first version of a plugin."""
