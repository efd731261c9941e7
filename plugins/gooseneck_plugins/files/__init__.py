"""What the steps and entries that work on files share."""
