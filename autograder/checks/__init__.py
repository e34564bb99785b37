"""Helpers for the `checks.py` of an assignment. Stored releases import them by these names."""
