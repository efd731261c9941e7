"""The check before a run. `check` and `screening` are imported at every start."""
