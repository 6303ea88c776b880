"""The hooks that bring the map into an agent's loop, whether or not it asks."""
