"""Where the book's sources, the committed records and the user's cache live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# A wheel carries the book inside the package; a checkout has it beside the package.
HOME = PACKAGE / "_bundle" if (PACKAGE / "_bundle").is_dir() else PACKAGE.parent
DATA = HOME / "data"
RECORDS = DATA / "records"


def cache() -> Path:
    """The folder for downloads and shared source models: `TXLIB_CACHE`, or the user's cache."""
    return Path(os.environ.get("TXLIB_CACHE") or platformdirs.user_cache_dir("txlib"))
