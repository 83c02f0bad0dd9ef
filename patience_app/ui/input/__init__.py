"""Keys, clicks and switches, and which of them a shaky hand meant."""
