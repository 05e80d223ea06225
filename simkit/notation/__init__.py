"""Cards, turns and deals as they are written: in words, deal logs, positions and records."""
