"""The researchers' tools. The game imports none of them."""
