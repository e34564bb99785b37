"""The hidden checks: one module for each assignment, holding its `ASSIGNMENT`."""
