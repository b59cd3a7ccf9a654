"""A file that people share never says where its table is, yet the table is found and protected."""

import shutil
import zipfile

import pytest

from tests.making import mixed_frame
from tests.model.project.editing import contents_of, with_contents
from tests.model.project.released import project_path
from workbench.cli.main import main
from workbench.data.reading.tables import read_table
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document
from workbench.model.project.project import Project, open_project, save_project

FAR = "shares/sales/data.csv"
PROJECT = "users/ana/work/models/p.ewb"


def made_room_for(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def save(table_path, path, **options):
    mixed_frame(40).to_csv(made_room_for(table_path), index=False)
    document = Document(table=read_table(table_path), setup=Setup("y"))
    save_project(Project(document), made_room_for(path), **options)
    return path


def table_of(path, **options):
    return open_project(path, **options).document.table


def unpacked_bytes(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A folder in which the command line has written every output, far from the table."""
    folder = tmp_path_factory.mktemp("confidential")
    frame = mixed_frame(60)
    frame.loc[3, "y"] = None  # so that there are notices
    frame.to_csv(made_room_for(folder / FAR), index=False)
    frame[:9].to_csv(folder / "new.csv", index=False)
    project = made_room_for(folder / PROJECT)
    train = ["train", str(folder / FAR), "--target", "y", "--design", "linear", "--folds", "2"]
    outputs = ["--project", str(project), "--report", str(project.with_suffix(".html"))]
    for suffix in (".pkl", ".py"):
        assert main([*train, *outputs, "--export", str(project.with_suffix(suffix))]) == 0
    return folder


def test_no_output_names_a_folder(trained):
    outputs = [path for path in (trained / PROJECT).parent.iterdir() if path.is_file()]
    assert {path.suffix for path in outputs} == {".ewb", ".html", ".pkl", ".py", ".npz"}
    for path in outputs:
        assert b"confidential" not in unpacked_bytes(path), path.name
    assert b"sales" not in unpacked_bytes(trained / PROJECT)


@pytest.mark.parametrize("since", ["left alone", "edited", "moved"])
def test_predict_never_overwrites_a_distant_training_file(trained, tmp_path, capsys, since):
    original = (trained / FAR).read_bytes()
    out = tmp_path / "data.csv" if since == "moved" else trained / FAR
    content = original + b"0,0,red,2021-01-01,no\n" if since == "edited" else original
    out.write_bytes(content)
    status = main(["predict", str(trained / PROJECT), str(trained / "new.csv"), "--out", str(out)])
    kept = out.read_bytes()
    out.write_bytes(original)
    assert status == 2
    assert "data.csv" in capsys.readouterr().err
    assert kept == content


def test_predict_may_replace_another_file_of_the_same_name(trained, tmp_path):
    out = tmp_path / "data.csv"
    out.write_text("earlier predictions")
    arguments = [str(trained / PROJECT), str(trained / "new.csv"), "--out", str(out)]
    assert main(["predict", *arguments]) == 0


@pytest.mark.parametrize("near", ["a/b/data.csv", "a/b/raw/data.csv", "a/data.csv", "in/data.csv"])
def test_a_nearby_table_is_found_after_their_folder_has_moved(tmp_path, near):
    save(tmp_path / "old" / near, tmp_path / "old/a/b/p.ewb")
    (tmp_path / "old").rename(tmp_path / "new")
    assert table_of(tmp_path / "new/a/b/p.ewb").path == str((tmp_path / "new" / near).resolve())


def test_a_relative_path_does_not_name_the_users_home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "users/ana.lima"))
    path = save(tmp_path / "users/ana.lima/data.csv", tmp_path / "users/public/p.ewb")
    assert b"ana.lima" not in unpacked_bytes(path)


def test_a_distant_table_is_found_among_known_files_or_beside_the_project(tmp_path):
    path = save(tmp_path / FAR, tmp_path / PROJECT)
    table_path = str((tmp_path / FAR).resolve())
    assert table_of(path).is_file_lost
    assert table_of(path, known_files=["other.csv", table_path]).path == table_path
    beside = path.with_name("data.csv")
    beside.write_text("a,y\n1,2\n")
    assert table_of(path).is_file_lost
    shutil.copy(table_path, beside)
    assert table_of(path).path == str(beside.resolve())


def test_a_lost_file_is_still_recognised_after_another_save(tmp_path):
    path = save(tmp_path / FAR, tmp_path / PROJECT)
    save_project(open_project(path), path)
    assert table_of(path).file_mark.fits(tmp_path / FAR)


def test_an_autosave_keeps_the_full_path(tmp_path):
    path = save(tmp_path / FAR, tmp_path / PROJECT, private=True)
    assert table_of(path).path == str((tmp_path / FAR).resolve())


def test_an_absolute_path_in_place_of_the_relative_one_is_not_followed(tmp_path):
    path = save(tmp_path / FAR, tmp_path / PROJECT)
    contents = contents_of(path)
    contents["tables"][0]["file"]["relative_path"] = str(tmp_path / FAR)
    assert table_of(with_contents(path, path.with_name("q.ewb"), contents)).is_file_lost


@pytest.mark.parametrize(
    ("name", "folder"),
    [("two-classes", "Ana Lima"), ("many-classes", "office"), ("numbers", "prices")],
)
def test_a_released_projects_path_is_used_but_not_saved_again(tmp_path, name, folder):
    project = open_project(project_path(name))
    assert folder in project.document.table.path
    save_project(project, tmp_path / "p.ewb")
    assert folder.encode() not in unpacked_bytes(tmp_path / "p.ewb")
    assert table_of(tmp_path / "p.ewb").file_mark.name == "data.csv"
