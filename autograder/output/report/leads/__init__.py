"""Leads to copied work. They are for a person to look at, and change no mark."""

from autograder.output.report.leads.finding import find_leads
from autograder.output.report.leads.lead import Lead

__all__ = ["Lead", "find_leads"]
