"""Corpora in the formats of other tools: writing them, and reading them back."""
