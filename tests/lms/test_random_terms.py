"""Random terms, against a model that knows what really happened and shares no code with linmod.

Whatever the order of events, each output must show the model's grade or hold it back. Once the TA
has done what the holds ask, nothing may be held.
"""

import json
import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder.gradebook import (
    attempt_answers,
    attempt_files,
    list_attempts,
    open_gradebook,
    rubric_items,
    save_mark,
    written_queue,
)
from autograder.output.feedback import write_feedback
from tests.small_course import REASON, SmallCourse
from tests.systems import CLASS, DUE, Blackboard, Brightspace, Canvas, Gradescope, Moodle, Upload

NAMES = st.sampled_from(list(DUE))
PICK = st.integers(0, 99)


@dataclass
class Record:
    """What is true of one student and one assignment."""

    newest: tuple[datetime, Upload] | None = None
    """Their work in the latest of the downloads that were graded, and that download's time."""
    choice: tuple[Upload, Upload] | None = None
    """What a TA chose, and what was the newest then."""
    override: tuple[Upload, float] | None = None
    extension: int = 0
    excused: bool = False

    @property
    def counted(self):
        newest = self.newest and self.newest[1]
        return self.choice[0] if self.choice and self.choice[1] == newest else newest


@dataclass
class Model:
    bank: int
    pick_points: dict = field(default_factory=lambda: dict.fromkeys(DUE, 3))
    key_is_b: dict = field(default_factory=lambda: dict.fromkeys(DUE, True))
    records: dict = field(default_factory=lambda: {(n, s): Record() for n in DUE for s in CLASS})
    work: dict = field(default_factory=dict)
    """By upload: whether the choice is b, and what the written answer is worth."""

    def days_late(self, name, upload):
        return max(0, math.ceil((upload.time - DUE[name]) / timedelta(days=1)))

    def grades(self, student):
        """By assignment: the total and the maximum. There is none where no grade may be shown."""
        grades, left = {}, self.bank
        for name in DUE:
            record, most = self.records[name, student], 7 + self.pick_points[name]
            if record.excused or not (upload := record.counted):
                continue
            if record.override:
                if record.override[0] == upload:
                    grades[name] = record.override[1], most
                continue
            days = max(0, self.days_late(name, upload) - record.extension)
            days, left = max(0, days - left), max(0, left - days)
            chose_b, written = self.work[upload]
            earned = 5 + (chose_b == self.key_is_b[name]) * self.pick_points[name] + written
            grades[name] = max(0, earned - most * days / 10), most
        return grades


class Term(RuleBasedStateMachine):
    def __init__(self, course):
        super().__init__()
        self.course, self.lms = course, course.lms
        self.now = DUE["hw1"].replace(second=0) - timedelta(hours=30)
        self.uploads = {name: [] for name in DUE}
        self.active = {name: {} for name in DUE}
        self.downloads = []

    def tick(self, hours=1):
        self.now += timedelta(hours=hours)
        return self.now

    def grade_file(self, name):
        return self.course.write("grades.csv", self.lms.grade_file(name, self.active[name]))

    def with_work(self):
        return [key for key, record in self.model.records.items() if record.counted]

    def pick(self, number):
        name, student = self.with_work()[number % len(self.with_work())]
        return name, student, self.model.records[name, student]

    def decide(self, command, name, student, *words):
        self.course.linmod(command, name, self.lms.id(name, student), *words)

    def is_settled(self, name, student):
        return "attempt" not in [hold.kind for hold in self.course.standing(name, student).holds]

    @initialize(bank=st.sampled_from([2, 0]))
    def start(self, bank):
        self.model = Model(bank)
        self.course.settings(slip_days=bank)
        for name in DUE:
            self.course.grade(name, roster=self.grade_file(name))
        self.hand_in("hw1", CLASS[:2], 20, right=False, why="", download="kept")
        self.hand_in("hw1", CLASS[1:], 9, right=True, why="", download="graded")

    @rule(
        name=NAMES,
        students=st.lists(st.sampled_from(CLASS), min_size=1, unique=True),
        hours=st.sampled_from([20, 1, 9]),
        right=st.booleans(),
        why=st.sampled_from([REASON, "It just is.", ""]),
        download=st.sampled_from(["graded", "kept", "none"]),
    )
    def hand_in(self, name, students, hours, right, why, download):
        self.tick(hours)
        for student in students:
            upload = self.course.upload(name, student, self.tick(), right=right, why=why)
            self.model.work[upload] = right, 2 * (why == REASON)
            self.uploads[name].append(upload)
            self.active[name][student] = upload
        if download != "none":
            self.download(name)
        if download == "graded":
            self.grade(-1, unpacked=False, with_roster=right)

    @precondition(lambda self: isinstance(self.lms, Gradescope))
    @rule(name=NAMES, student=st.sampled_from(CLASS))
    def make_the_first_active_again(self, name, student):
        for upload in [upload for upload in self.uploads[name] if upload.student == student][:1]:
            self.active[name][student] = upload
            self.download(name)

    def download(self, name):
        active = dict(self.active[name])
        files = self.lms.download(name, self.uploads[name], active)
        self.downloads.append((name, self.tick(), active, files, self.grade_file(name)))

    @precondition(lambda self: self.downloads)
    @rule(number=PICK, unpacked=st.booleans(), with_roster=st.booleans())
    def grade(self, number, unpacked, with_roster):
        name, made, active, files, roster = self.downloads[number % len(self.downloads)]
        path = (
            self.course.unpacked(files, self.tick()) if unpacked else self.course.zip(files, made)
        )
        self.course.grade(name, path, roster if with_roster else None)
        for student, upload in active.items():
            record = self.model.records[name, student]
            if not record.newest or record.newest[0] < made:
                record.newest = made, upload

    @precondition(lambda self: self.with_work())
    @rule()
    def mark_and_give_the_days_that_canvas_does_not(self):
        with open_gradebook(self.course.path) as book:
            for name in DUE:
                items = [item.id for item in rubric_items(book, name, "why")]
                for answer in written_queue(book, name, "why"):
                    if answer.waiting:
                        good = REASON in attempt_answers(book, answer.attempt)["why"].text
                        seen = {answer.student: answer.entry.revision}
                        mark = {"digest": answer.digest, "items": items * good, "confirm": True}
                        save_mark(book, name, "why", seen, **mark)
        for name, student in self.with_work() if type(self.lms) is Canvas else ():
            self.give_days(name, student)

    def give_days(self, name, student):
        if self.course.standing(name, student).days_late is None:
            days = self.model.days_late(name, self.model.records[name, student].counted)
            self.decide("late", name, student, "--days", days)

    @rule(name=NAMES, student=st.sampled_from(CLASS), days=st.integers(0, 2))
    def extend(self, name, student, days):
        self.decide("extend", name, student, "--days", days)
        self.model.records[name, student].extension = days

    @precondition(lambda self: self.with_work())
    @rule(number=PICK)
    def excuse_or_take_it_back(self, number):
        name, student, record = self.pick(number)
        self.decide("excuse", name, student, *["--undo"] * record.excused)
        record.excused = not record.excused

    @precondition(lambda self: self.with_work())
    @rule(number=PICK, points=st.sampled_from([6.5, 13]))
    def override_or_take_it_back(self, number, points):
        name, student, record = self.pick(number)
        if record.override:
            self.decide("override", name, student, "--undo")
            record.override = None
        elif not record.excused and self.is_settled(name, student):
            self.decide("override", name, student, points, "--bonus", "--reason", "Seen on paper")
            record.override = record.counted, points

    @precondition(lambda self: self.with_work())
    @rule(number=PICK, attempt=PICK)
    def choose(self, number, attempt):
        name, student, record = self.pick(number)
        if record.excused or record.override or not self.is_settled(name, student):
            return
        with open_gradebook(self.course.path) as book:
            attempts = list_attempts(book, name, self.course.standing(name, student).student)
            attempt %= len(attempts)
            (data,) = attempt_files(book, attempts[attempt].id).values()
        self.decide("choose", name, student, attempt + 1)
        self.course.grade(name)
        record.choice = next(u for u in self.uploads[name] if u.data == data), record.newest[1]

    @rule(points=st.sampled_from([4, 3]), key_is_b=st.booleans(), take=st.none() | NAMES)
    def edit_the_sources_and_perhaps_update(self, points, key_is_b, take):
        self.course.settings(slip_days=self.model.bank, pick_points=points)
        self.course.set_key("b" if key_is_b else "a")
        if take:
            self.course.linmod("update", take, "--yes")
            self.model.pick_points[take], self.model.key_is_b[take] = points, key_is_b

    @invariant()
    def the_standings_agree(self):
        for name, student in self.with_work():
            standing = self.course.standing(name, student)
            if not (standing.holds or standing.excused):
                grade = self.model.grades(student).get(name)
                assert (standing.total, standing.max_score) == pytest.approx(grade)

    @precondition(lambda self: self.with_work())
    @rule(number=PICK)
    def the_outputs_agree(self, number):
        name, _, _ = self.pick(number)
        cells, _ = self.course.export(name, self.grade_file(name))
        plain = {row["student"]: row["total"] for row in self.course.csv(name)}
        term = {row["student"]: row[name] for row in self.course.csv()}
        listed = {
            row["student"]: row for row in json.loads(self.course.linmod("grade", name, "--json"))
        }
        pages = write_feedback(self.course.path, name, self.course.folder / name).pages
        assert len(term) == len(CLASS)
        for student in CLASS:
            standing = self.course.standing(name, student)
            (in_term,) = (term[id] for id in term if id in self.ids(student))
            shown = [plain[standing.student], in_term]
            if standing.holds or standing.excused:
                assert shown == ["", ""]
                assert standing.student not in pages
                assert cells[student] in ("", "EX" * standing.excused)
                continue
            total, most = self.model.grades(student)[name]
            page = BeautifulSoup(pages[standing.student].read_text(), "html.parser").get_text()
            assert f"{round(total, 2):g} / {most}" in " ".join(page.split())
            shown.append(listed[standing.student]["score"])
            assert list(map(float, shown)) == pytest.approx([total] * 3, abs=0.006)
            if cells[student] or not (total > most and isinstance(self.lms, Moodle)):
                assert float(cells[student]) == pytest.approx(100 * total / most, abs=0.006)

    def ids(self, student):
        return student.sid, student.login, student.email, f"4010{student.number}"

    @precondition(lambda self: self.downloads)
    @rule()
    def finish_the_week(self):
        for name in (name for name in DUE if self.uploads[name]):
            self.download(name)
            self.grade(-1, unpacked=False, with_roster=True)
        for name, student in self.with_work():
            record = self.model.records[name, student]
            if record.override and record.override[0] != record.counted:
                self.decide("override", name, student, "--undo")
                record.override = None
            # The latest worksheet has the time of the latest work only.
            if record.counted != record.newest[1]:
                self.give_days(name, student)
        self.mark_and_give_the_days_that_canvas_does_not()
        held = {key: self.course.standing(*key).holds for key in self.with_work()}
        assert not any(held.values()), held
        self.the_outputs_agree(0)


@pytest.mark.parametrize("lms", [Canvas, Moodle, Gradescope, Blackboard, Brightspace])
def test_every_output_shows_the_true_grade_or_a_hold(tmp_path_factory, released, lms):
    run_state_machine_as_test(
        lambda: Term(SmallCourse(tmp_path_factory.mktemp("term"), released, lms())),
        settings=settings(
            max_examples=3,
            stateful_step_count=20,
            phases=["generate"],
        ),
    )
