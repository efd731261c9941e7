"""Transformations: steps that pass batches of rows along hops."""
