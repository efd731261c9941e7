"""Steps that list, move, load and store whole files."""
