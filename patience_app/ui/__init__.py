"""The window: it draws a `View`, and turns the mouse, the keyboard and the switch into `Session` calls."""
