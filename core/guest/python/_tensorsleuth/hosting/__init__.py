"""Gives a run its process, and sets it up there."""
