"""What each place that reads a variable gets, and why."""
