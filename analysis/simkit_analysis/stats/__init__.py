"""Intervals, stopping rules and rankings."""
