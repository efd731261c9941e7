"""HTTP and mail, for steps, entries and scripts."""
