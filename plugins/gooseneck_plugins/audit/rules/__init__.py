"""The built-in rules. Each is a component of the kind "rule", with a bad and a good example."""
