"""Files become assets, sections and passages. Nothing here knows of search."""
