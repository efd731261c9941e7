"""Writing and sending mail, for the Mail step and the Mail entry."""
