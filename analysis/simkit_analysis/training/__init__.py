"""`simkit train`: teaching a network to play."""
