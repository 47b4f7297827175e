"""Holds each factor at the level that the run's conditions give."""
