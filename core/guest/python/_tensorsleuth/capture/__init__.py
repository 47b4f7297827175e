"""Turns what a script prints, saves, probes or leaves into captures."""
