"""The book's table of contents, and its chapters brought up to date."""

import shutil
from pathlib import Path, PurePosixPath

import nbformat
import yaml
from nbformat import NotebookNode

from txlib import paths
from txlib.course import exercises
from txlib.publish import chapters

CHAPTERS = "book/chapters"


def parts() -> dict[str, list[str]]:
    """The names of the executed pages in each part. The front page comes first."""
    toc = yaml.safe_load((paths.HOME / "_toc.yml").read_text("utf-8"))
    files = {"": [toc["root"]]} | {
        p["caption"]: [page["file"] for page in p["chapters"]] for p in toc["parts"]
    }
    return {
        part: [PurePosixPath(file).name for file in listed if file.startswith(CHAPTERS)]
        for part, listed in files.items()
    }


def names() -> list[str]:
    return [name for listed in parts().values() for name in listed]


def execute() -> Path:
    """Run the stale chapters, and return the folder that holds the book's sources with them."""
    home = paths.HOME
    if home.is_relative_to(paths.PACKAGE):  # nothing is ever written into an installed package
        home = paths.cache() / "book"
        for source in [*paths.HOME.glob("_*.yml"), *paths.HOME.glob("book/**/*.*")]:
            copy = home / source.relative_to(paths.HOME)
            if not copy.exists() or copy.read_bytes() != source.read_bytes():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
    chapters.refresh([paths.HOME / "notebooks" / f"{name}.py" for name in names()], home / CHAPTERS)
    return home


def lessons(home: Path) -> dict[str, NotebookNode]:
    """The executed chapters that teach: those with exercises."""
    executed = {name: nbformat.read(home / CHAPTERS / f"{name}.ipynb", as_version=4) for name in names()}
    return {name: chapter for name, chapter in executed.items() if exercises.exercises(chapter)}
