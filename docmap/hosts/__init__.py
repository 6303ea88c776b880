"""The coding agents: what each one loads, and what that costs."""
