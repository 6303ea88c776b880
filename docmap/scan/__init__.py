"""Finding the docs, and reading each into a `Document`. Nothing here knows of search."""
