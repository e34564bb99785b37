"""Marks one submission as it runs. Every route to a mark goes through here."""

from collections.abc import Mapping, Sequence

from autograder.questions.assignment import Assignment
from autograder.questions.personal import Table
from autograder.questions.question import Earlier, Question, Sitting, Step, Verdict
from autograder.results import QuestionResult, Status
from autograder.selfcheck.personal import CODE_VARIABLE, ID_VARIABLE, claimed_id
from autograder.selfcheck.work import Failure, Work

_WORST_FIRST: Sequence[Status] = ("grader_error", "timeout")


class Marker:
    """An answer is judged at its last check or, if it had no value there, at the end."""

    def __init__(self, assignment: Assignment, table: Table) -> None:
        self.assignment = assignment
        self.table = table
        self.claimed_id = ""
        self.verdicts: dict[str, Verdict] = {}
        self._settled: set[str] = set()
        self._questions = {each.name: each for each in assignment.questions if not each.manual}

    def check(self, name: str, work: Work) -> None:
        for step in self._questions[name].steps if name in self._questions else ():
            self._record(step, work)

    def finish(self, work: Work) -> None:
        for name, step in self.assignment.steps.items():
            if name not in self._settled:
                self._record(step, work)

    def result(self, name: str) -> QuestionResult:
        question = self._questions[name]
        return _combine(question, [self.verdicts[step.name] for step in question.steps])

    @property
    def results(self) -> dict[str, QuestionResult]:
        return {name: self.result(name) for name in self._questions}

    def _record(self, step: Step, work: Work) -> None:
        verdict = self._judge(step, work)
        if verdict.status in ("blank", "error"):
            self._settled.discard(step.name)
        else:
            self._settled.add(step.name)
        # A leftover copy of the stub's cell does not erase the answer above it.
        if verdict.status != "blank" or step.name not in self.verdicts:
            self.verdicts[step.name] = verdict

    def _judge(self, step: Step, work: Work) -> Verdict:
        try:
            if step.personal and (refusal := self._identify(step, work)):
                return refusal
            my = self.table.numbers(self.claimed_id)
            return step.judge(Sitting(work, my, lambda: self._earlier(step, Sitting(work, my))))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            feedback = f"The check failed, not your work ({cause})."
            return Verdict("grader_error", feedback=feedback, bug=error)

    def _identify(self, step: Step, work: Work) -> Verdict | None:
        """Finds whose numbers these are, or says why the answer cannot be judged."""
        self.claimed_id = claimed_id(work) or self.claimed_id
        code = work.value(CODE_VARIABLE)
        other_table = isinstance(code, str) and code != self.table.code
        if self.claimed_id and not other_table:
            return None
        if isinstance(reply := work.value(step.name), Failure):
            return Verdict(reply.status, feedback=reply.message)
        if other_table:
            return Verdict(
                "grader_error",
                feedback=f"This notebook has the personal numbers {code!r}, and this course has"
                f" {self.table.code!r}. Grade with the course folder and seed that released it.",
            )
        return Verdict(
            "error", feedback=f"`{ID_VARIABLE}` is not set, so your numbers are unknown."
        )

    def _earlier(self, step: Step, sitting: Sitting) -> Mapping[str, Earlier]:
        """The answers that this one follows from; none if the student's own offer no lead."""
        found, any_lead = {}, False
        for source in self.assignment.leads(step):
            verdict = self.verdicts[source.name] if source.name in self._settled else None
            is_number = source.kind == "number"
            if source.name not in self.assignment.steps:
                sound, lead = True, None
            elif verdict and (verdict.sound or is_number):
                sound, lead = verdict.sound, verdict.lead
            else:
                # A wrong function or formula is about to be used, so it is vetted as it is now.
                sound, lead = source.vet(sitting)
            # A right number still leads, since it may have been rounded.
            lead = None if sound and not is_number else lead
            any_lead |= lead is not None
            wrong = lead is not None and not sound
            found[source.name] = Earlier(source.lend(sitting, lead), wrong)
        return found if any_lead else {}


def _combine(question: Question, verdicts: Sequence[Verdict]) -> QuestionResult:
    score = float(sum(verdict.score for verdict in verdicts))
    statuses = [verdict.status for verdict in verdicts]
    lost = [status for status in statuses if status != "correct"]
    status: Status = next((each for each in _WORST_FIRST if each in lost), "correct")
    if lost and status == "correct":
        status = "partial" if score else next((each for each in lost if each != "blank"), "blank")
    feedback, answer = verdicts[0].feedback, verdicts[0].answer
    if len(verdicts) > 1:
        named = list(zip(question.variables, verdicts, strict=True))
        answer = "\n".join(f"{name} = {each.answer}" for name, each in named if each.answer)
        lines = [
            each.feedback if each.feedback.startswith(f"`{name}`") else f"`{name}`: {each.feedback}"
            for name, each in named
            if each.feedback
        ]
        if lost and status != "blank":
            first = statuses.index(lost[0])
            lines.insert(0, f"The first step to mend is step {first + 1}, `{named[first][0]}`.")
        feedback = "\n".join(lines)
    mistakes = tuple(name for verdict in verdicts for name in verdict.mistakes)
    signature = next((each.signature for each in verdicts if each.status != "correct"), "")
    return QuestionResult(
        question.name, status, score, float(question.points), feedback, answer, mistakes, signature
    )
