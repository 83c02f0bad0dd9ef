"""The researchers' commands, such as `study`, `wizard`, `review`, `export` and `evaluate`."""
