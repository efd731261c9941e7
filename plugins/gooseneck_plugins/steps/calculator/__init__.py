"""The Calculator step and its functions."""
