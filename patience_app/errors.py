"""The one kind of error that a player is shown."""


class PatienceError(Exception):
    """A problem that the user can mend. Its message names the cause and the remedy."""
