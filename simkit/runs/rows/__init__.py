"""What play comes to: the tables' rows, and the tallies that are counted from them."""
