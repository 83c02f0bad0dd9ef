"""Colours, text, shapes and buttons, which every window shares."""
