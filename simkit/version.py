"""The release, apart from `simkit` itself, which imports the rooms that need it."""

__version__ = "0.3.0"
