"""The server and its guards: loopback only, a secret address, and no request from another site."""

import logging
import secrets
from pathlib import Path
from typing import NamedTuple

import msgspec
from flask import Flask, Response, abort, request
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from autograder.errors import LinmodError
from autograder.gradebook import Conflict, open_gradebook
from autograder.review import marking, students
from autograder.review.desk import POLICY

HOST = "127.0.0.1"
MAX_REQUEST = 1_000_000


class Listening(NamedTuple):
    server: BaseWSGIServer | MultiSocketServer
    """`run()` serves until Ctrl-C."""
    url: str


def open_server(course: Path, assignment: str | None = None, port: int = 0) -> Listening:
    """Start listening. The address holds a new token, and port 0 means any that is free."""
    with open_gradebook(course) as book:
        if assignment:
            book.questions(assignment)
    token = secrets.token_urlsafe(24)
    # The token is a folder of the address and not a cookie, which other local ports would be sent.
    site = DispatcherMiddleware(
        NotFound("Open the whole address that `linmod review` printed."),
        {f"/{token}": create_app(course)},
    )
    # Waitress would warn of a queue whenever a page asks for several things at once.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(site, host=HOST, port=port, max_request_body_size=MAX_REQUEST)
    except OSError as error:
        raise LinmodError(f"cannot listen on port {port} ({error.strerror})") from None
    port = server.effective_port  # type: ignore[union-attr]  # One address, so one socket.
    return Listening(
        server, f"http://{HOST}:{port}/{token}/{assignment + '/' if assignment else ''}"
    )


def create_app(course: Path) -> Flask:
    app = Flask(__name__)
    app.config.update(COURSE=course.resolve(), TRUSTED_HOSTS=[HOST, "localhost"])
    app.register_blueprint(marking.routes)
    app.register_blueprint(students.routes)
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(LinmodError, _explain)
    app.register_error_handler(msgspec.DecodeError, _explain)
    return app


def _refuse_other_sites() -> None:
    ours = request.host_url.removesuffix("/")
    if request.headers.get("Origin", ours) != ours:
        abort(403)
    if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        abort(403)
    # No form on another site can send JSON.
    if request.method == "POST" and not request.is_json:
        abort(415)


def _add_headers(response: Response) -> Response:
    response.headers.update(
        {
            "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
            "Cache-Control": "no-store",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
    )
    return response


def _explain(error: Exception) -> Response:
    return Response(str(error), 409 if isinstance(error, Conflict) else 400, mimetype="text/plain")
