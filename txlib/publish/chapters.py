"""Running chapters: jupytext reads the .py, papermill executes it, and a fingerprint says when to again."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
import papermill
from joblib import Parallel, delayed
from nbformat import NotebookNode

from txlib import paths
from txlib.datasets.fetch import PublicData
from txlib.errors import TxlibError
from txlib.files import replacing

PARAMETERS = {"profile": "quick", "seed": 0}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def refresh(sources: Iterable[Path], folder: Path, jobs: int = -1) -> list[str]:
    """Execute into `folder` each chapter whose notebook there is missing or stale. Returns their names."""
    # Asking first means that any download happens once, before the chapters race for it.
    at_hand = {f"public/{data.name}.sha256": data.available() for data in PublicData.every()}
    targets = {source: folder / f"{source.stem}.ipynb" for source in sources}
    stale = [source for source, target in targets.items() if not _current(source, target, at_hand)]
    Parallel(jobs if len(stale) > 1 else 1, batch_size=1)(
        delayed(_execute)(source, targets[source], at_hand) for source in stale
    )
    return [source.stem for source in stale]


def _fingerprint(source: Path, reads: list[str], at_hand: dict[str, bool]) -> str:
    """Of the chapter, the library, the lock file, the data files that it read, and whether it had real data."""
    files = [source, paths.HOME / "requirements.lock", *_library()]
    digest = hashlib.sha256(repr([at_hand.get(read) for read in reads]).encode())
    for file in [*files, *(paths.DATA / read for read in reads)]:
        digest.update(file.read_bytes() if file.is_file() else b"missing")
    return digest.hexdigest()


def _library() -> list[Path]:
    files = (file for kind in ("py", "js", "html") for file in paths.PACKAGE.rglob(f"*.{kind}"))
    return sorted(file for file in files if "_bundle" not in file.parts)


def _current(source: Path, target: Path, at_hand: dict[str, bool]) -> bool:
    try:
        made_from = nbformat.read(target, as_version=4).metadata["txlib"]
    except (OSError, ValueError, KeyError):
        return False
    return bool(made_from["fingerprint"] == _fingerprint(source, made_from["reads"], at_hand))


def _execute(source: Path, target: Path, at_hand: dict[str, bool]) -> None:
    print(f"Running {source.stem}", file=sys.stderr, flush=True)
    # One thread: chapters run side by side, and their numbers must not depend on the number of cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    code = _fingerprint(source, [], at_hand)
    notebook = jupytext.read(source)
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    with TemporaryDirectory() as scratch:
        plain, log = Path(scratch, target.name), Path(scratch, "reads")
        nbformat.write(notebook, plain)
        log.touch()
        watch = (
            f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r}); "
            f"import txlib.publish.reads; txlib.publish.reads.log_to({str(log)!r})"
        )
        try:
            notebook = papermill.execute_notebook(
                plain,
                None,
                PARAMETERS,
                progress_bar=False,
                cwd=scratch,
                extra_arguments=[f"--IPKernelApp.code_to_run={watch}", "--log-level=CRITICAL"],
            )
        except papermill.PapermillExecutionError as error:
            raise TxlibError(f"The chapter {source} failed:{error}") from None
        reads = sorted(set(log.read_text("utf-8").splitlines()))
    _dress(notebook)
    # A file saved while the chapter ran must leave the chapter stale.
    unchanged = code == _fingerprint(source, [], at_hand)
    notebook.metadata.pop("papermill")
    notebook.metadata["txlib"] = {
        "reads": reads,
        "fingerprint": unchanged and _fingerprint(source, reads, at_hand),
    }
    with replacing(target) as draft:
        nbformat.write(notebook, draft)


def _dress(notebook: NotebookNode) -> None:
    """Fold the parameters away, and move figures' captions to where Jupyter Book looks."""
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("remove-cell")
        elif "parameters" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("hide-input")
        for output in cell.get("outputs", []):
            if figure := output.get("metadata", {}).get("txlib_figure"):
                cell.metadata["mystnb"] = {
                    "figure": {"name": figure["name"], "caption": figure["caption"]},
                    "image": {"alt": figure["alt"]},
                }


if __name__ == "__main__":
    refresh(
        [paths.HOME / "notebooks" / f"{name}.py" for name in sys.argv[1:]], paths.HOME / "book/chapters", 1
    )
