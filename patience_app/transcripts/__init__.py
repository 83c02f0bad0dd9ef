"""What a researcher's own scripts import, to repair a study. The work is in `research.review`."""
