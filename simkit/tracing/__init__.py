"""Deals played again to see inside them: the hands as dealt, each turn, and where policies part."""
