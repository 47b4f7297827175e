"""Learns what an interpreter has and a scenario needs, before anything runs."""
