"""One schema, six uses: declaring settings, and what follows from the declaration."""
