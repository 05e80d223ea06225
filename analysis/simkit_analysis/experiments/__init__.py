"""Questions that take many runs to answer: compare, sweep, tune, train and advise."""
