"""The marking page: a local server over the gradebook."""

from autograder.review.server import create_app, open_server

__all__ = ["create_app", "open_server"]
