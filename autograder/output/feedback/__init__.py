"""A page for each student, and the zips in which Canvas and Moodle take them back."""

from autograder.output.feedback.writing import Feedback, write_feedback

__all__ = ["Feedback", "write_feedback"]
