"""One module for each game. docs/reference/developing.md shows how to add another."""
