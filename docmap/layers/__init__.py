"""The three layers: the shell, cards, and sections."""
