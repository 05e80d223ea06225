"""The commands that only list or tell: `rules`, `policies`, `score` and `replay`."""
