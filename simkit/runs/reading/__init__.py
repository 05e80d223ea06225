"""A run after its play: opening it, querying it, and playing its deals again."""
