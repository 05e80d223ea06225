"""The built-in strategies, and the players that are made of them."""
