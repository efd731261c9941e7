"""File formats for jobs and transformations."""
