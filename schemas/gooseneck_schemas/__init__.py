"""The built-in components' JSON Schemas, as `<kind>/<name>.json`. `make schemas` writes them."""
