"""Plans the stages, finds what is stale, and runs it."""
