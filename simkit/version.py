"""The release, apart from `simkit` itself, which imports the packages that need it."""

__version__ = "0.4.0"
