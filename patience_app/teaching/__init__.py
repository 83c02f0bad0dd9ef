"""A player's lessons, and the learner that is trained on them."""
