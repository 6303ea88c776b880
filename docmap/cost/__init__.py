"""What the agents' logs show about the cost of context."""
