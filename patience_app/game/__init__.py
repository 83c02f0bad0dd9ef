"""The rules of Klondike, as immutable values with no input or output."""
