"""What a child job or transformation gets from each kind of caller."""
