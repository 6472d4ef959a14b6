"""Setting a repository up for its agents, and taking that out again."""
