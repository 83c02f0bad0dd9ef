"""Learn a speaker's commands from what they said and what then happened."""
