"""The map for those who publish docs, or call a model themselves."""
