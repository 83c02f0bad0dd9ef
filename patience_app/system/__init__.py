"""How the game sits in this computer: its launchers, the window's place, and checks of all that it needs."""

IDENTITY = "voice-patience"  # To a desktop. Other games are called Patience too.
