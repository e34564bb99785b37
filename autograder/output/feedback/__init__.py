"""A page for each student, and the zips in which an LMS takes them back."""

from autograder.output.feedback.folder import Feedback, write_feedback

__all__ = ["Feedback", "write_feedback"]
