"""Finding what is wrong with a project's variables and calls, without running it."""
