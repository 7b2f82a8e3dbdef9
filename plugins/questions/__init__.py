"""The commands that only ask about what the chain has built."""
