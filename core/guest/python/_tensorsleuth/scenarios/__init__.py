"""Runs each kind of Python scenario as its user would."""
