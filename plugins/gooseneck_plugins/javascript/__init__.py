"""The JavaScript engine, and what Kettle's scripts expect to find in it."""
