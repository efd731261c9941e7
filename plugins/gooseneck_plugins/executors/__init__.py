"""Ways to run the turns of a loop."""
