"""The folder that every kind of work is kept in."""
