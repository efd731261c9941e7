"""Writing the schemas and the manual's generated pages."""
