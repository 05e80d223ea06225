"""`simkit compare`: who is better, by how much, and why."""
