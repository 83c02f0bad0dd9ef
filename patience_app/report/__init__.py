"""A page about one player, for a therapist to hand to a colleague."""
