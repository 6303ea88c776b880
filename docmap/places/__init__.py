"""From a path or a reference as somebody typed it to a place in the map."""
