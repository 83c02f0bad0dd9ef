"""The game's own voice, and keeping it from hearing itself."""
