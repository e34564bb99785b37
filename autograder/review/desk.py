"""What every request works with: the gradebook, the templates and the students' aliases."""

import hashlib
from contextlib import AbstractContextManager
from typing import TypeVar

import msgspec
from flask import current_app, request, url_for

from autograder.gradebook import Gradebook, open_gradebook
from autograder.output.pages import layout

POLICY = f"{layout.POLICY} 'self'; script-src 'self'; connect-src 'self'"
T = TypeVar("T")


def gradebook() -> AbstractContextManager[Gradebook]:
    return open_gradebook(current_app.config["COURSE"])


def posted(shape: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=shape)


def alias(assignment: str, student: str) -> str:
    """Stands for a student in addresses, and orders the queue so that its order names nobody."""
    return hashlib.sha256(f"{assignment}/{student}".encode()).hexdigest()[:16]


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


_templates = layout.templates("autograder.review", POLICY)
_templates.globals.update(url_for=url_for, alias=alias)
