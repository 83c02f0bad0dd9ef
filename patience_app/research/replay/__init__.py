"""Scripted players: replay files and the demo."""
