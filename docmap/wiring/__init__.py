"""`init`: wiring docmap into a repo's agents, and taking it out again."""
