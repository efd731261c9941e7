"""Java expressions, typed as Java types them and compiled to closures."""
