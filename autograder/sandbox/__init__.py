"""Runs a student's cells in a confined process and lets trusted code ask about the variables.

`confined/` is the far side of the trust boundary; `limits`, `protocol` and `faults` are shared;
the rest is trusted. This file imports nothing, because the confined side loads it too.
"""
