import os
import subprocess
import sys

import nbformat
import pytest

from txlib import paths
from txlib.errors import TxlibError
from txlib.publish import chapters

HEAD = '# %% tags=["parameters"]\nprofile = "unset"\nseed = -1\n\n# %%\n'


@pytest.fixture
def chapter(tmp_path):
    def write(name, code):
        (tmp_path / f"{name}.py").write_text(HEAD + code)
        return tmp_path / f"{name}.py"

    return write


def test_a_chapter_is_rerun_when_what_it_rests_on_changes_and_only_then(chapter, tmp_path, monkeypatch):
    source = chapter("one", "from txlib import paths\n(paths.DATA / 'public/sources.toml').read_text()")
    # The kernel reads the real data folder; the fingerprints are taken of this imitation.
    home = tmp_path / "home"
    for name, folder in {"HOME": home, "PACKAGE": home / "txlib", "DATA": home / "data"}.items():
        monkeypatch.setattr(paths, name, folder)
    needed = [home / "requirements.lock", home / "txlib/equation.py", home / "data/public/sources.toml"]
    unread = home / "data/other.json"
    for file in [*needed, unread]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("")

    assert chapters.refresh([source], tmp_path) == ["one"]
    unread.write_text("changed")
    os.utime(source)
    assert chapters.refresh([source], tmp_path) == []

    reruns = []
    monkeypatch.setattr(chapters, "_execute", lambda source, *_: reruns.append(source))
    for file in [source, *needed]:
        before = file.read_text()
        file.write_text(before + "\n# changed")
        chapters.refresh([source], tmp_path)
        file.write_text(before)
    assert len(reruns) == 4
    assert chapters.refresh([source], tmp_path) == []


def test_a_failing_chapter_is_named_and_leaves_no_notebook(chapter, tmp_path):
    with pytest.raises(TxlibError, match=r"(?s)broken\.py.*ZeroDivisionError"):
        chapters.refresh([chapter("broken", "1 / 0")], tmp_path)
    assert not (tmp_path / "broken.ipynb").exists()


def test_nbval_passes_a_seeded_cell_and_fails_an_unseeded_one(chapter, tmp_path):
    cells = "import random\nprint(profile, random.Random(seed).random())\n\n# %%\nprint(random.random())"
    chapters.refresh([chapter("dice", cells)], tmp_path)
    assert nbformat.read(tmp_path / "dice.ipynb", 4).cells[2].outputs[0].text.startswith("quick 0.844")
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "dice.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "1 failed, 3 passed" in done.stdout
    assert "FAILED dice.ipynb::Cell 3" in done.stdout
