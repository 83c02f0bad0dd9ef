"""The `patience` command."""
