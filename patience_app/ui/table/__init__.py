"""The cards on the table: their art, layout and motion, the marks on them, and the mouse."""
