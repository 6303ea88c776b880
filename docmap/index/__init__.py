"""The search index: its terms, its store, and keeping it fresh."""
