"""Cards in words: action frames, language packs, and the game's own wording."""
