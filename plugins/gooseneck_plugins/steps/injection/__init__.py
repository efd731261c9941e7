"""The step that fills in a template transformation."""
