"""Logs each step of a run, with a digest of what it made and the steps that it read from."""
