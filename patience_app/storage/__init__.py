"""Profiles: everything kept about a player, in SQLite."""
