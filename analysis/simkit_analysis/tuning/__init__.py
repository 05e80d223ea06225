"""`simkit tune`: searching for a policy's best parameters."""
