"""The wizard's console and the review's window."""
