"""The pages that open over the table."""
