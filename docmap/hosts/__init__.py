"""The coding agents: what each loads on every turn, and wiring docmap into them."""
