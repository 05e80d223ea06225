"""Inference about hands: what players tend to hold, given what everybody has seen them do."""
