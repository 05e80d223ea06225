"""`simkit sweep`: what a rule or a parameter does to the game."""
