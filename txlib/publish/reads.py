"""Noting which of the project's data files a chapter opens, so that only those can make it stale."""

import sys
from pathlib import Path
from typing import Any

from txlib import paths


def log_to(log: str) -> None:
    """From now on, add to `log` the path of each file under `data/` that this process opens."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(str(paths.DATA)):
            with Path(log).open("a", encoding="utf-8") as lines:
                print(Path(arguments[0]).relative_to(paths.DATA).as_posix(), file=lines)

    sys.addaudithook(on_event)
