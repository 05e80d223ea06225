"""What is asked for: the rules, the policies, the seed and how much to play."""
