"""Layer 1: the always-on block."""
