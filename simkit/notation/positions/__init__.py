"""Positions as a player at the table would write them down."""
