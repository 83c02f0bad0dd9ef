"""One module for each game. docs/reference/games.md shows how to add another."""
