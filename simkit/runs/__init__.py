"""Asking for many deals, playing them into a folder, and reading them again."""
