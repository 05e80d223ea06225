"""Charts, as matplotlib figures in one style."""
