"""Jobs: entries that run one after another, along hops."""
