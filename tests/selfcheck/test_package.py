import ast
import sys

import pytest

from autograder.selfcheck import public

STUDENTS_HAVE = {"numpy", "sympy", "otter", "IPython", "traitlets", "ipylab", "google"}
MODULES = sorted(public.HERE.rglob("*.py"))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.name)
def test_it_is_python_3_10_and_imports_only_what_a_student_has(path):
    imported = set()
    for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 10))):
        match node:
            case ast.Import(names=names):
                imported.update(each.name.partition(".")[0] for each in names)
            case ast.ImportFrom(module=module, level=0):
                imported.add(module.partition(".")[0])
    assert imported - sys.stdlib_module_names <= STUDENTS_HAVE
