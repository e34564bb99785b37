import pytest

from autograder.selfcheck.choices import letters
from autograder.selfcheck.namespace import Namespace
from autograder.selfcheck.personal import claimed_id, row_of
from autograder.selfcheck.plain import plain
from autograder.selfcheck.work import Failure


@pytest.mark.parametrize("typed", ["00123", 123, 123.0, " 1 23 ", "\uff11\uff12\uff13"])
def test_one_id_however_it_is_typed(typed):
    assert claimed_id(Namespace({"student_id": typed})) == "123"


@pytest.mark.parametrize("typed", [..., None, "", "...", [], float("nan")])
def test_a_gap_is_no_id(typed):
    assert claimed_id(Namespace({"student_id": typed})) == ""


def test_the_row_is_fixed_by_sha256():
    # FIPS 180's digest of "abc" starts so. Any change here would change students' numbers.
    assert row_of("abc", 200) == 0xBA7816BF8F01CFEA % 200


@pytest.mark.parametrize("typed", ["ac", "C, a", "(a) and (c)", ["a", "c"], {"c", "a"}])
def test_letters_however_they_are_typed(typed):
    assert letters(plain(typed), "abcd") == "ac"


@pytest.mark.parametrize("typed", ["", "e", 1, ["a", 1], "because"])
def test_anything_else_is_not_a_choice(typed):
    assert isinstance(letters(plain(typed), "abcd"), Failure)
