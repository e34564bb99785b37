from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.settings import LatePolicy, load_course
from autograder.errors import LinmodError


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "course.toml").write_text(text, encoding)
    return load_course(tmp_path)


def test_a_course_needs_no_settings(tmp_path):
    course = load_course(tmp_path)
    assert (course.seed, course.due, course.late.penalises) == (0, {}, False)


@pytest.mark.parametrize(
    "written",
    ["2026-10-05", '"2026-10-05"', "2026-10-05 23:59:59", '"2026-10-05 23:59:59"',
     "2026-10-06T03:59:59Z"],
)  # fmt: skip
def test_each_spelling_of_a_due_date_is_the_same_moment(tmp_path, written):
    course = load(tmp_path, f'timezone = "America/New_York"\r\ndue.hw = {written}', "utf-8-sig")
    assert course.due["hw"] == datetime(2026, 10, 6, 3, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("seed = 1\nseed 2", "line 2"),
        ("sead = 1", "sead"),
        ('seed = "one"', "seed"),
        ("[late]\npercent_per_day = 110", "late.percent_per_day"),
        ("[late]\nseed = 3", "`seed` - at `late`"),
        ('timezone = "New York"', "timezone"),
        ("[due]\nhw = 2026-10-05", "due.hw.*no time zone"),
        ('timezone = "UTC"\n[due]\nhw = "05/10/2026"', "due.hw.*2026-10-05"),
        ("seed = " + "[" * 5000, "recursion"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_the_file_and_the_line_or_key(tmp_path, text, named):
    with pytest.raises(LinmodError, match=f"course.toml: .*{named}"):
        load(tmp_path, text)


def test_part_of_a_day_after_the_grace_counts_as_a_day():
    policy = LatePolicy(10, grace_minutes=15, max_days=2)
    days = [policy.days(timedelta(minutes=minutes)) for minutes in (-5, 15, 16, 1440, 1441)]
    assert days == [0, 0, 1, 1, 2]
    assert [policy.share_lost(days) for days in range(4)] == [0, 0.1, 0.2, 1]


@settings(derandomize=True, max_examples=50)
@given(st.floats(0, 100), st.none() | st.integers(0, 9), st.lists(st.integers(-9999, 99999)))
def test_handing_in_later_never_costs_less(percent, most, minutes):
    policy = LatePolicy(percent, 10, most)
    lost = [policy.share_lost(policy.days(timedelta(minutes=m))) for m in sorted(minutes)]
    assert [0, *lost, 1] == sorted([0, *lost, 1])
