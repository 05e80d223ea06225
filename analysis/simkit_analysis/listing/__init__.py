"""The commands that only list or tell: `rules`, `policies`, `runs`, `score` and `replay`."""
