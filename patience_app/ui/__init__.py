"""The window: it draws a `View`, and turns the mouse, the keyboard and the switch into `Session` calls."""

import os

# Standard output belongs to `--trace`.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
