from autograder.selfcheck.checking import summary
from autograder.selfcheck.public import Finding

RIGHT = Finding("right", "It is right at the published test points.")


def test_a_check_of_several_right_parts_names_them_all():
    report = summary("lam", {"energy": RIGHT, "lam": RIGHT})
    assert report.lines == ["Both parts are right: `energy`, `lam`.", RIGHT.text]


def test_a_check_of_one_part_does_not_speak_of_parts():
    assert summary("lam", {"lam": RIGHT}).lines == [RIGHT.text]
