"""From an utterance to a decision: parse, resolve, decide. Nothing here has effects."""
