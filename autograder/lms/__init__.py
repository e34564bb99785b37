"""The learning management systems: one module for each, and nothing else knows their formats.

`systems.SYSTEMS` lists them. Only what the command line's help needs is here, to keep it quick.
"""

from typing import Literal

Destination = Literal["csv", "canvas", "moodle", "blackboard", "brightspace"]
"""What `linmod export --to` takes."""
