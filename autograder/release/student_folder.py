"""What students are handed."""

from pathlib import Path

from autograder.course.homework import Homework
from autograder.course.solved import SAMPLE_ID
from autograder.course.sources import files_under
from autograder.notebook.writing import notebook_json
from autograder.release.files import Files, encoded
from autograder.release.otter_tests import public_tests
from autograder.selfcheck import public

_HERE = Path(__file__).parent


def student_folder(homework: Homework) -> Files:
    name = homework.name
    readme = (_HERE / "student/README.md").read_text(encoding="utf-8")
    texts = {
        f"{name}.ipynb": notebook_json(homework.handout.cells),
        "README.md": readme.format(name=name, title=homework.handout.title),
        "requirements.txt": (_HERE / "student/requirements.txt").read_text(encoding="utf-8"),
        f"selfcheck/{public.EXAMPLES_FILE}": public.dumps(_published(homework)),
        **public_tests(homework.assignment),
    }
    return {**homework.files, **selfcheck_code(), **encoded(texts)}


def selfcheck_code() -> Files:
    return {
        f"selfcheck/{path}": data for path, data in files_under(public.HERE, public.HERE).items()
    }


def _published(homework: Homework) -> dict[str, object]:
    assignment, my = homework.assignment, homework.table.numbers(SAMPLE_ID)
    steps = {}
    for name, step in assignment.steps.items():
        try:
            steps[name] = step.publish(my)
        except Exception as error:
            raise homework.in_checks(error, f"working out `{name}`: ") from error
    manual = {question.name for question in assignment.questions if question.manual}
    return {
        "questions": {
            question.name: [steps[name] for name in question.variables]
            for question in assignment.questions
            if not question.manual
        },
        "placeholders": [
            cell.source
            for cell in homework.handout.cells
            if cell.role == "answer" and cell.question in manual
        ],
    }
