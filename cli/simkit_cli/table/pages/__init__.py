"""The templates of the table, with its style and its script."""
