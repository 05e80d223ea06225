"""`simkit advise` and `simkit review`: judging a position or a whole deal."""
