import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.submissions import archives
from tests.classroom import zipped


def names(files):
    return sorted(archives.unpack({"a.zip": zipped(files)})[0])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["..", ".", "/", "\\", "x", "y"]), min_size=1).map("".join))
)
def test_no_path_leaves_its_folder_or_is_both_a_file_and_a_folder(paths):
    found = names(dict.fromkeys(paths, b""))
    assert all(not {"", ".", ".."} & set(path.split("/")) and "\\" not in path for path in found)
    assert not any(other.startswith(f"{path}/") for path in found for other in found)


def test_what_macos_jupyter_and_a_virtual_environment_add_is_left_out():
    clutter = ["__MACOSX/hw.ipynb", "hw/.ipynb_checkpoints/hw.ipynb", "hw/.venv/a.py", "._hw.py"]
    assert names(dict.fromkeys([*clutter, "hw/hw.ipynb"], b"")) == ["a.zip/hw/hw.ipynb"]


def test_utf8_names_are_read_when_the_zip_does_not_declare_them():
    data = zipped({"ZZZZZZ.py": b""}).replace(b"ZZZZZZ", "李e\u0301".encode())
    assert list(archives.unpack({"a.zip": data})[0]) == ["a.zip/李é.py"]


def bzip2():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("hw.py", b"x")
    return buffer.getvalue()


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"hw.py": b""})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"big": bytes(2**20 + 1)}), "more than 1 MB"),
        (zipped({f"{n}.zip": zipped({"x": bytes(2**19)}) for n in range(3)}), "more than 1 MB"),
        (zipped(dict.fromkeys(map(str, range(2001)), b"")), "more than 2,000 files"),
        (nested(4), "more than 3 zips"),
        (zipped({"hw.py": b"x"})[:40], "damaged"),
        (bzip2(), "other than Deflate"),
    ],
    ids=range(6),
)
def test_a_zip_past_a_limit_stays_shut_and_says_why(monkeypatch, data, cause):
    monkeypatch.setattr(archives, "MOST_BYTES", 2**20)
    found, problems = archives.unpack({"a.zip": data, "hw.ipynb": b"kept"})
    assert cause in problems[0]
    assert "a.zip" in problems[0]
    assert found["hw.ipynb"] == b"kept"
    assert sum(map(len, found.values())) <= 2**20


def test_zips_open_down_to_the_limit():
    assert archives.unpack({"a.zip": nested(3)}) == ({"a.zip/a.zip/a.zip/hw.py": b""}, [])


def test_a_link_inside_a_students_folder_is_not_followed(tmp_path):
    (tmp_path / "private").write_text("x")
    (tmp_path / "class/ada").mkdir(parents=True)
    (tmp_path / "class/ada/hw.py").symlink_to(tmp_path / "private")
    assert [member.path for member in archives.list_folder(tmp_path / "class")] == ["ada/"]
