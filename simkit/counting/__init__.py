"""Exact sums over units, made from the kernel's batches while they are still in its cache."""
