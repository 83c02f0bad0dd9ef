"""The guided session, in which the game prompts and the player teaches it their words."""
