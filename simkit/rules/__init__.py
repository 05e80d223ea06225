"""The options of a game, the presets, and rule files."""
