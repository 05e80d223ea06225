"""Typed records: a seat's log in the words of `simkit play`, one turn a line."""
