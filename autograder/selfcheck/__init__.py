"""Reads answers and compares them. Holds no answer of its own.

Each release carries a copy of this package, named `selfcheck`, to run the public checks. So it
imports only itself (relatively), the standard library and what a student has installed, and it
runs on Python 3.10.
"""
