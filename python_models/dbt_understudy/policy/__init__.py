"""From policy packs and column evidence to a decision for each column."""
