"""`simkit play`: a game with a person in it."""
