"""How jobs and transformations run."""
