"""Finding a speaker's words in the sound itself."""
