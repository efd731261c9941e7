"""Running a child for each row: choosing how, in what order results count, and resuming."""
