"""The sentence model: which words a speaker uses, and in what order."""
