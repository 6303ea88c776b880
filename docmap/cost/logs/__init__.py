"""Reading: each agent's log files become conversations, which are lists of model calls."""
