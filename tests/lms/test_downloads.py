from datetime import UTC, datetime

import pytest

from autograder.errors import LinmodError
from autograder.lms.downloads import open_downloads
from tests.classroom import CHOICE, HOMEWORK, NAME, zipped


@pytest.fixture(params=["zip", "folder", "wrapped zip"])
def download(request, room):
    def write(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, b"")
        if request.param == "folder":
            for name, data in files.items():
                room.write(f"class/{name}", data)
            return found(room.folder / "class")
        above = "class/" * (request.param != "zip")
        return found(room.download({above + name: data for name, data in files.items()}))

    return write


def found(*paths):
    with open_downloads(HOMEWORK, paths) as submissions:
        return sorted(submissions, key=lambda submission: submission.sender.id)


def files_by_id(submissions):
    return [
        (s.sender.id, sorted(m.path for m in s.members if not m.is_folder)) for s in submissions
    ]


def test_canvas_names_give_ids_lateness_and_the_students_own_file_names(download):
    submissions = download(
        [
            "exampleada_40101_9900001_hw1.ipynb",
            "exampleada_40101_9900006_123456_7890_notes.pdf",
            "müller_李_LATE_40102_9900002_hw1-1.ipynb",
            "team_301_40103_9900003_hw1.ipynb",
            "democy_40104_text.html",
            "LATE_anon_aB3xZ_9900004_hw1.ipynb",
        ]
    )
    assert files_by_id(submissions) == [
        ("40101", ["123456_7890_notes.pdf", "hw1.ipynb"]),
        ("40102", ["hw1-1.ipynb"]),
        ("40103", ["hw1.ipynb"]),
        ("40104", ["text.html"]),
        ("aB3xZ", ["hw1.ipynb"]),
    ]
    assert [s.flagged_late for s in submissions] == [False, True, False, False, True]
    assert submissions[0].lms_name == "exampleada_40101_9900001_hw1.ipynb"


def test_each_of_moodles_layouts_is_read(download):
    submissions = download(
        [
            "Ada Example_7001_assignsubmission_file_/hw1.ipynb",
            "Ada Example_7002_assignsubmission_file/work/hw1.ipynb",
            "Ada Example_7002_assignsubmission_onlinetext/onlinetext.html",
            "Zoë 李_7003_assignsubmission_file_my_1_200_hw.ipynb",
        ]
    )
    assert files_by_id(submissions) == [
        ("7001", ["hw1.ipynb"]),
        ("7002", ["onlinetext.html", "work/hw1.ipynb"]),
        ("7003", ["my_1_200_hw.ipynb"]),
    ]
    assert [s.lms_name for s in submissions] == [
        "Ada Example_7001_assignsubmission_file_",
        "Ada Example_7002_assignsubmission_file",
        "Zoë 李_7003_assignsubmission_file_",
    ]


METADATA = """\
submission_900001:
  :submitters:
  - {":name": Ada Example, ":sid": 00123, ":email": ada@example.edu}
  - :name: Bo Sample
    :sid:
    :email: bo@example.edu
  :results: {tests: [{name: a, tags: [x]}], at: &1 2026-10-05 14:05:00.000000000 -07:00}
  :created_at: *1
"""


def test_gradescopes_export_gives_each_submitter_the_work(download):
    files = {"submission_900001/hw1.ipynb": b"", "submission_metadata.yml": METADATA.encode()}
    submissions = download({f"assignment_5501_export/{name}": data for name, data in files.items()})
    assert files_by_id(submissions) == [("00123", ["hw1.ipynb"]), ("bo@example.edu", ["hw1.ipynb"])]
    assert submissions[0].submitted == datetime(2026, 10, 5, 21, 5, tzinfo=UTC)


@pytest.mark.parametrize("metadata", [b"- a: [", b"[" * 10**6], ids=["cut short", "nested"])
def test_damaged_gradescope_metadata_is_named(download, metadata):
    with pytest.raises(LinmodError, match=r"submission_metadata\.yml is not"):
        download({"submission_1/hw1.ipynb": b"", "submission_metadata.yml": metadata})


def test_loose_files_zips_and_folders_are_one_student_each(download):
    files = ["ada.ipynb", "ada.pdf", "bo.zip", "cy/hw.ipynb", "cy/hw (1).ipynb", "di.pdf"]
    files += ["late/eli.ipynb", "late/fen.ipynb", "roster.csv"]
    assert [s.sender.id for s in download(files)] == ["ada", "bo", "cy", "di", "eli", "fen"]


def test_dates_in_loose_names_are_not_taken_for_canvas_ids(download):
    stems = ["ada_20261005_1405_hw", "bo_05_10_2026_hw", "cy_600_101_hw", "di_600_101_hw"]
    stems.append("hw_2026_10_05T12_00_00_000000")
    assert [s.sender.id for s in download([f"{stem}.zip" for stem in stems])] == stems


def test_a_students_own_file_name_does_not_change_how_the_download_is_read(download):
    files = ["ada_1_901_Bo_2_assignsubmission_file_hw.ipynb", "bo_2_902_hw.ipynb"]
    assert [(s.sender.source, s.sender.name) for s in download(files)] == [
        ("canvas", "ada"),
        ("canvas", "bo"),
    ]


def test_a_figure_named_with_numbers_stays_in_its_students_folder(download):
    files = ["ada/hw.ipynb", "ada/figures/fig_1_200_dpi.png", "bo/hw.ipynb"]
    assert [s.sender.id for s in download(files)] == ["ada", "bo"]


def test_a_stray_file_in_an_lms_download_is_not_lost(download):
    submissions = download(["ada_40101_9900001_hw.ipynb", "emailed.ipynb"])
    assert [s.sender.id for s in submissions] == ["40101", "emailed"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw.ipynb", "other.ipynb", "__zip_filename__"],
        ["hw/done.ipynb", f"hw/{NAME}.ipynb", "hw/tests/q1.py", "hw/mine.py"],
        ["hw.ipynb", "hw-Copy1.ipynb", "hw_2026_10_05T12_00_00_000000.zip"],
        [],
    ],
)
def test_one_students_zip_is_one_submission(room, names):
    path = room.download(dict.fromkeys(names, b"x = 1"), "ada.zip")
    assert files_by_id(found(path)) == [("ada", ["ada.zip"])]


def test_a_zip_of_a_notebook_and_a_script_is_two_students(room):
    path = room.download({"ada.ipynb": b"", "bo.py": f"{CHOICE.name} = 1"})
    assert [s.sender.id for s in found(path)] == ["ada", "bo"]


def test_a_working_folder_is_one_students_until_a_class_is_put_in_it(room):
    for name in (f"{NAME}.ipynb", "done.ipynb", "tests/q1.py", "README.md"):
        room.write(f"ada/{name}", "")
    assert [s.sender.id for s in found(room.folder / "ada")] == ["ada"]
    room.write("ada/bo.ipynb", "")
    assert [s.sender.id for s in found(room.folder / "ada")] == ["bo", NAME, "done"]


def test_canvas_files_given_one_by_one_or_still_zipped_in_a_folder_are_grouped(room):
    names = ["ada_40101_9900001_hw.ipynb", "ada_40101_9900002_hw.pdf"]
    expected = [("40101", ["hw.ipynb", "hw.pdf"])]
    assert files_by_id(found(*(room.write(name, "") for name in names))) == expected
    room.write("downloads/submissions.zip", zipped(dict.fromkeys(names, b"")))
    assert files_by_id(found(room.folder / "downloads")) == expected


def test_a_path_that_is_missing_or_holds_nothing_is_named(room):
    with pytest.raises(LinmodError, match=r"no file or folder .*nowhere"):
        found(room.folder / "nowhere")
    with pytest.raises(LinmodError, match="no submissions in"):
        found(room.folder)


def test_a_roster_among_the_paths_does_not_become_a_student(room):
    paths = [room.write(name, b"x") for name in ("ada.ipynb", "gradebook.csv")]
    assert [submission.sender.id for submission in found(*paths)] == ["ada"]
