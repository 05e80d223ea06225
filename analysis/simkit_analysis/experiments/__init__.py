"""Questions that take many runs to answer: compare, sweep and tune."""
