"""Carrying decisions out: when speech is acted on, and which action it teaches."""
