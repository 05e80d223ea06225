"""`simkit ask`: the mean or share of anything in a run."""
