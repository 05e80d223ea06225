"""What a turn is worth, by `master`: its choices, their rollouts, the match and the luck."""
