"""What to do with an utterance, and which correction teaches what."""
