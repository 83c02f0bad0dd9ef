"""A language learned from marked-up example sentences: the starter's tagger, and a recogniser's grammar."""
