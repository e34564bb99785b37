"""One page on how the class did."""

from autograder.output.report.writing import write_report

__all__ = ["write_report"]
