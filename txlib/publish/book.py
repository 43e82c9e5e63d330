"""Building the HTML book: run the stale chapters, then Jupyter Book with warnings as errors."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx_external_toc.parsing import parse_toc_yaml

from txlib import paths
from txlib.errors import TxlibError
from txlib.publish import chapters

CHAPTERS = Path("book/chapters")


def chapter_sources() -> list[Path]:
    """The .py file of each chapter in the table of contents."""
    pages = map(Path, parse_toc_yaml(paths.HOME / "_toc.yml"))
    return [paths.HOME / "notebooks" / f"{page.name}.py" for page in pages if page.parent == CHAPTERS]


def build(out: Path = Path("_build/html")) -> Path:
    """Write the book into `out` and return its front page. A failed build leaves `out` as it was."""
    workspace = _workspace()
    chapters.refresh(chapter_sources(), workspace / CHAPTERS)
    with TemporaryDirectory() as scratch:
        jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        strict = ["--warningiserror", "--nitpick", "--keep-going", "--quiet"]
        command = [*jupyter_book, "build", str(workspace), "--path-output", scratch, *strict]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise TxlibError(
                f"Jupyter Book found faults:\n{done.stderr.split('Traceback')[0] or done.stderr}"
            )
        shutil.copytree(Path(scratch, "_build/html"), out, dirs_exist_ok=True)
    return out / "index.html"


def _workspace() -> Path:
    """Where executed chapters land: in a checkout, or in the cache, never in an installed package."""
    if not paths.HOME.is_relative_to(paths.PACKAGE):
        return paths.HOME
    copy = paths.cache() / "book"
    shutil.copytree(paths.HOME, copy, ignore=shutil.ignore_patterns("data", "notebooks"), dirs_exist_ok=True)
    return copy
