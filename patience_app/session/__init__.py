"""A sitting at the game: screens, controls and settings, as data for the window to draw."""
