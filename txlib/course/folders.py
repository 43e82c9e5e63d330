"""Writing a course: `student/` and `instructor/`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from txlib import paths
from txlib.course import exercises, notebooks, plain, slides
from txlib.errors import TxlibError
from txlib.publish import contents

EDITIONS = {"student": False, "instructor": True}
GUIDE = """# Diagnosing Power Transformers

Open these notebooks in JupyterLab, with `txlib[book]` installed. They need no network.
Run each from the top. Folded cells draw the figures; click one to see its code.
After an exercise or a question, run the cell below it to have your answer checked.
"""


def write(folder: Path) -> None:
    """Both editions, whole or not at all. A course that is already there may hold edits, and is left alone."""
    if taken := [str(folder / name) for name in EDITIONS if (folder / name).exists()]:
        raise TxlibError(
            f"{taken[0]} already exists, and may hold your edits. Move it, or name another folder."
        )
    lessons = contents.lessons(contents.execute())
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".course-", dir=folder) as scratch:
        student, instructor = (Path(scratch, name) for name in EDITIONS)
        write_notebooks(lessons, student, solutions=False)
        _write_aids(lessons, write_notebooks(lessons, instructor, solutions=True), instructor)
        for draft in (student, instructor):
            (draft / "README.md").write_text(f"{GUIDE}\n{_list(lessons)}", "utf-8")
            draft.rename(folder / draft.name)


def write_notebooks(
    lessons: dict[str, NotebookNode], folder: Path, solutions: bool
) -> dict[str, NotebookNode]:
    folder.mkdir(parents=True, exist_ok=True)
    made = {
        name: notebooks.notebook(name, each, _titles(lessons), solutions) for name, each in lessons.items()
    }
    for name, notebook in made.items():
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return made


def _write_aids(lessons: dict[str, NotebookNode], made: dict[str, NotebookNode], folder: Path) -> None:
    for number, (part, names) in enumerate(contents.parts().items()):
        if taught := [made[name] for name in names if name in made]:
            stem = re.sub(r"\W+", "-", part.split(". ")[-1].split(" (")[0].lower())
            slides.deck(part, taught).save(str(folder / f"slides-{number}-{stem}.pptx"))
    plans = (paths.HOME / "book/reference/teaching.md").read_text("utf-8")
    (folder / "lesson-plans.md").write_text(plain.markdown(plans, {}, _titles(lessons)), "utf-8")
    keys, mistakes = ["# Quiz keys"], ["# Common mistakes"]
    for chapter in lessons.values():
        heading = f"## {notebooks.title(chapter)}"
        asked = enumerate(exercises.questions(chapter), 1)
        keys += [
            heading,
            *(f"**{n}.** {each.text}\n\n{notebooks.options(each, key=True)}" for n, each in asked),
        ]
        noted = re.findall(r"\*Common mistake\.\* (.*?)(?:\n\n|\Z)", exercises.prose(chapter), re.DOTALL)
        mistakes += [heading, *(f"**Exercise {n}.** {note}" for n, note in enumerate(noted, 1))]
    for name, paragraphs in {"quiz-keys.md": keys, "common-mistakes.md": mistakes}.items():
        (folder / name).write_text("\n\n".join(paragraphs) + "\n", "utf-8")


def _titles(lessons: dict[str, NotebookNode]) -> dict[str, str]:
    return {name: notebooks.title(chapter) for name, chapter in lessons.items()}


def _list(lessons: dict[str, NotebookNode]) -> str:
    return "".join(
        f"{n}. [{title}]({name}.ipynb)\n" for n, (name, title) in enumerate(_titles(lessons).items(), 1)
    )
