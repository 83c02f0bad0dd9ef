"""Writing a profile or a study in the formats that other tools open."""
