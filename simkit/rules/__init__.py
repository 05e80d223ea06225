"""The options of a game, the three presets, and rule files."""
