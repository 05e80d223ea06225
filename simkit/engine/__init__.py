"""The compiled rules: one engine for every game, with the options as data."""
