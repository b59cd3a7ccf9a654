import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from workbench.data.writing import drafts
from workbench.data.writing.safe_writing import atomic_write, check_destination, is_same_destination
from workbench.data.writing.write_errors import replace_error, write_error
from workbench.runtime.errors import UserError

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links or locks as POSIX has them")
SLOW_WRITER = """
import sys
from workbench.data.writing.safe_writing import atomic_write
with atomic_write(sys.argv[1]) as stream:
    stream.write(b"slow")
    stream.flush()
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def write(path):
    with atomic_write(path) as stream:
        stream.write(b"new")


def failing(code, winerror=None):
    error = OSError(code, os.strerror(code))
    error.winerror = winerror
    return error


def age(path):
    long_ago = time.time() - 2 * drafts.IDLE_SECONDS
    os.utime(path, (long_ago, long_ago))


def start_slow_writer(path):
    command = [sys.executable, "-c", SLOW_WRITER, path]
    writer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


def test_a_read_only_file_is_kept(old):
    old.chmod(0o444)
    with pytest.raises(UserError, match="read-only"):
        write(old)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_file_made_read_only_during_the_write_is_kept(old):
    with pytest.raises(UserError, match="read-only"), atomic_write(old):
        old.chmod(0o444)
    assert old.read_bytes() == b"old"


@posix_only
def test_a_link_is_judged_by_its_file(old, tmp_path):
    link = tmp_path / "link.csv"
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    old.chmod(0o444)
    with pytest.raises(UserError, match="read-only"):
        write(link)


@posix_only
def test_a_loop_of_links_is_refused(tmp_path):
    loop = tmp_path / "loop.csv"
    loop.symlink_to(loop)
    with pytest.raises(UserError, match=r"loop\.csv"):
        write(loop)


def test_checking_a_destination_leaves_no_trace(old, tmp_path):
    changed = old.stat().st_mtime_ns
    check_destination(old)
    check_destination(tmp_path / "new.csv")
    assert list(tmp_path.iterdir()) == [old]
    assert old.stat().st_mtime_ns == changed


@pytest.mark.parametrize(
    ("error", "way_out"),
    [
        (failing(errno.ENOSPC), "Free some space"),
        (failing(errno.EDQUOT), "Free some space"),
        (failing(errno.EROFS), "read-only"),
        (failing(errno.EACCES), "no permission"),
        (failing(errno.EACCES, winerror=32), "Close it"),
    ],
)
def test_each_cause_has_its_own_way_out(error, way_out, old):
    message = str(write_error(old, error))
    ways = ["Free some space", "read-only", "no permission", "Close it"]
    assert [way for way in ways if way in message] == [way_out]


@pytest.mark.parametrize(("system", "should_close"), [("win32", True), ("linux", False)])
def test_a_denied_file_is_taken_as_open_only_on_windows(system, should_close, old, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    message = str(replace_error(old, failing(errno.EACCES)))
    assert ("Close it" in message) == should_close


@posix_only
def test_two_names_of_a_file_that_is_yet_to_be_written(tmp_path):
    (tmp_path / "here").symlink_to(tmp_path)
    (tmp_path / "link").symlink_to(tmp_path / "a")
    assert is_same_destination(tmp_path / "a", tmp_path / "here" / "a")
    assert is_same_destination(tmp_path / "a", tmp_path / "link")
    assert not is_same_destination(tmp_path / "a", tmp_path / "b")


def test_letter_case_matters_as_it_does_to_the_disk(old, tmp_path):
    ignores_case = (tmp_path / "OLD.csv").exists()
    assert is_same_destination(tmp_path / "m.pkl", tmp_path / "M.pkl") == ignores_case


def test_letter_case_on_a_disk_that_ignores_it(tmp_path, monkeypatch):
    def exists(path):
        path = Path(path)
        return path.name.lower() in map(str.lower, os.listdir(path.parent))

    monkeypatch.setattr(os.path, "exists", exists)
    assert is_same_destination(tmp_path / "m.pkl", tmp_path / "M.pkl")


@posix_only
def test_the_next_write_in_a_folder_removes_a_killed_writers_draft(old, tmp_path):
    with start_slow_writer(tmp_path / "other.csv") as writer:
        writer.kill()
    assert len(list(tmp_path.glob(".*.part"))) == 1
    write(old)
    assert list(tmp_path.iterdir()) == [old]


def test_a_live_writers_draft_is_kept_however_old(old, tmp_path):
    with start_slow_writer(tmp_path / "other.csv") as writer:
        age(next(tmp_path.glob(".*.part")))
        write(old)
    assert writer.returncode == 0
    assert (tmp_path / "other.csv").read_bytes() == b"slow"


@pytest.mark.parametrize(
    ("name", "is_ours"),
    [
        (".a.csv.workbench-00000000-0123abcd.part", True),  # another machine's
        (".old.csv.0123abcd.part", True),
        (".recovery-89abcdef.ewb.0123abcd.part", True),
        (".film.mkv.0123abcd.part", False),
        (".old.csv.part", False),
        ("old.csv.0123abcd.part", False),
    ],
)
def test_without_a_lock_only_our_own_idle_drafts_are_removed(name, is_ours, old, tmp_path):
    other = tmp_path / name
    other.write_bytes(b"some")
    write(old)
    assert other.exists()
    age(other)
    write(old)
    assert other.exists() != is_ours
