"""How the class did, and leads to copied work."""

from autograder.output.report.writing import Report, class_report, write_report

__all__ = ["Report", "class_report", "write_report"]
