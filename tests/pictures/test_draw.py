import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import gridbreach as gb


def test_a_picture_has_one_public_method():
    assert [name for name in dir(gb.draw(gb.parse("@!"))) if not name.startswith("_")] == ["save"]


def test_drawing_changes_nothing_and_is_a_snapshot(any_answer):
    grid, answer = any_answer
    before = grid.copy()
    picture = gb.draw(grid, answer)
    assert grid == before
    grid[0, 0] = gb.Loot()
    assert str(picture) == str(gb.draw(before, answer))


@pytest.mark.parametrize("stranger", ["route", 3, [(0, 0)], {"cost": 1}, gb.Mover()])
def test_what_is_no_answer_is_refused(stranger):
    with pytest.raises(TypeError, match=r"cannot draw .* pass a Route"):
        gb.draw(gb.parse("@!"), stranger)


def test_the_grid_comes_first():
    with pytest.raises(TypeError, match="expected a Grid, not Route"):
        gb.draw(gb.route(gb.parse("@!")))


@pytest.mark.parametrize("question", ["route", "tradeoffs", "explore", "waves", "field", "check", "reach"])
@pytest.mark.parametrize("other", ["@!", "@.#.!"])
def test_an_answer_about_another_grid_is_refused(question, other):
    answer = getattr(gb, question)(gb.parse("@...!"), *([9] if question == "reach" else []))
    with pytest.raises(ValueError, match="does not fit this grid"):
        gb.draw(gb.parse(other), answer)


@pytest.mark.parametrize("now", ["@.A!", "@%B!", "@%%!"])
def test_a_route_is_refused_once_its_walls_or_doors_have_changed(now):
    route = gb.route(gb.parse("@%A!"), mover=gb.Mover(breaks=1, keys=["a"]))
    with pytest.raises(ValueError, match=r"does not fit this grid: .* at \([12], 0\)"):
        gb.draw(gb.parse(now), route)


@pytest.mark.parametrize(
    ("name", "error", "cause"),
    [
        ("map.jpg", ValueError, r"must end in \.png, \.gif or \.html"),
        ("map", ValueError, "must end in"),
        ("missing/map.png", FileNotFoundError, "there is no folder"),
        ("folder.png", IsADirectoryError, "it is a folder"),
    ],
)
def test_a_bad_destination_names_its_cause(tmp_path, name, error, cause):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(error, match=cause):
        gb.draw(gb.parse("@!")).save(tmp_path / name)
    assert list(tmp_path.iterdir()) == [tmp_path / "folder.png"]


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "map.png"
    path.write_text("old")

    def fill_the_disk(draft, content):
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"No space left on device.*map\.png"):
        gb.draw(gb.parse("@!")).save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and file modes")
def test_saving_again_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.png", tmp_path / "LINK.PNG"
    real.touch(0o600)
    link.symlink_to(real)
    gb.draw(gb.parse("@!")).save(str(link))
    assert link.is_symlink()
    assert real.read_bytes().startswith(b"\x89PNG")
    assert real.stat().st_mode & 0o777 == 0o600


def test_text_and_pages_load_neither_pillow_nor_rich(tmp_path):
    script = """
import sys, gridbreach as gb
from gridbreach.pictures.scene import scene_of
from gridbreach.pictures.terminal import print_scene
grid = gb.parse("@!")
print_scene(scene_of(grid))
gb.draw(grid).save("map.html")
print({"PIL", "rich"} & set(sys.modules))
"""
    environment = {**os.environ, "NO_COLOR": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines()[-1] == "set()"
