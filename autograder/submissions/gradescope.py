"""Who handed in each submission of a Gradescope export, and when."""

import re
from datetime import UTC, datetime
from typing import Any

import yaml

from autograder.errors import LinmodError
from autograder.submissions.archives import Member
from autograder.submissions.roster import Person

METADATA = "submission_metadata.yml"
MOST_BYTES = 200 * 2**20
MOST_LEVELS = 100
_LEVELS_READ = 4


def read_metadata(name: str, member: Member) -> dict[str, tuple[list[Person], datetime | None]]:
    if member.size > MOST_BYTES:
        raise LinmodError(f"{name} is larger than {MOST_BYTES // 2**20} MB")
    details = {}
    try:
        for folder, entry in _top_levels(member.read()).items():
            people = []
            for number, who in enumerate(entry[":submitters"], 1):
                sid, email = (_scalar(who.get(key, "")) for key in (":sid", ":email"))
                id = sid or email or f"{folder}.{number}"
                aliases = (email,) if email else ()
                people.append(Person("gradescope", id, _scalar(who.get(":name", "")), aliases))
            created = None
            if written := _scalar(entry.get(":created_at", "")):
                created = datetime.fromisoformat(re.sub(r" (?=Z$|[+-][\d:]+$)", "", written))
                created = created.replace(tzinfo=created.tzinfo or UTC)
            details[folder] = people, created
    except (
        yaml.YAMLError,
        RecursionError,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:
        raise LinmodError(f"{name} is not Gradescope's list of submissions ({error!r})") from None
    return details


def _scalar(text: str) -> str:
    return "" if text in ("~", "null") else text.strip()


def _top_levels(data: bytes) -> Any:
    """The document down to the submitters, all as text: YAML reads the id 00123 as octal.

    Further down lies every test's output, on which `yaml.load` spends seconds and hundreds of MB.
    """
    anchors: dict[str | None, Any] = {}
    unfinished: list[tuple[str | None, list[Any]]] = [(None, [])]
    for event in yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        value: Any
        if isinstance(event, yaml.CollectionStartEvent):
            if len(unfinished) > MOST_LEVELS:
                raise ValueError(f"nested more than {MOST_LEVELS} deep")
            unfinished.append((event.anchor, []))
            continue
        if isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, event.value
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, value = unfinished.pop()
            if isinstance(event, yaml.MappingEndEvent):
                value = dict(zip(value[::2], value[1::2], strict=True))
        elif isinstance(event, yaml.AliasEvent):
            anchor, value = None, anchors[event.anchor]
        else:
            continue
        anchors[anchor] = value
        if len(unfinished) <= _LEVELS_READ + 1:
            unfinished[-1][1].append(value)
    return unfinished[0][1][0]
