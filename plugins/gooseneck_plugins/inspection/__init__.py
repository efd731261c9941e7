"""Following a project's jobs without running them, for `explain` and `audit`."""
