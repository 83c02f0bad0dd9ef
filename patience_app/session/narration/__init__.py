"""What the game says aloud, and when."""
