"""The engine and its games, as immutable values with no input or output."""
