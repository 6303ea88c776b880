"""One small reader for each agent's log format."""
