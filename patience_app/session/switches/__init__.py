"""Playing by keyboard, by one switch or two, or by one sound: all move one light."""
