"""Finding a public data set: in `TXLIB_DATA`, then in the cache, then by a checked download."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from txlib import paths
from txlib.errors import DataUnavailable, TxlibError


@dataclass(frozen=True)
class PublicData:
    """A data set's folder name, its pinned address, and the SHA-256 of each of its files."""

    name: str
    address: str
    checksums: dict[str, str]

    @classmethod
    def named(cls, name: str) -> "PublicData":
        """One of the sets listed in `data/public`."""
        folder = paths.DATA / "public"
        address = tomllib.loads((folder / "sources.toml").read_text("utf-8"))[name]["address"]
        lines = (folder / f"{name}.sha256").read_text("utf-8").splitlines()
        return cls(name, address, {file: digest for digest, file in (line.split("  ") for line in lines)})

    @classmethod
    def every(cls) -> list["PublicData"]:
        return [cls.named(path.stem) for path in sorted((paths.DATA / "public").glob("*.sha256"))]

    @property
    def checksum(self) -> str:
        """One checksum for the whole set. It needs no copy of the data."""
        return hashlib.sha256(repr(sorted(self.checksums.items())).encode()).hexdigest()

    def read(self, file: str) -> bytes:
        """The checked contents of one file."""
        path = self._local_copy(file) or self._download(file)
        contents = path.read_bytes()
        if hashlib.sha256(contents).hexdigest() != self.checksums[file]:
            raise TxlibError(
                f"{path} is damaged or cut off: its checksum is not the published file's. "
                f"Delete it, or replace it with {self._url(file)}"
            )
        return contents

    def available(self) -> bool:
        """Whether every file can be read, downloading if need be. A damaged file is still an error."""
        try:
            for file in self.checksums:
                self.read(file)
        except DataUnavailable:
            return False
        return True

    def _url(self, file: str) -> str:
        return f"{self.address}/{quote(file)}"

    def _local_copy(self, file: str) -> Path | None:
        folders = [os.environ.get("TXLIB_DATA"), paths.cache()]
        copies = (Path(folder) / self.name / file for folder in folders if folder)
        return next((copy for copy in copies if copy.is_file()), None)

    def _download(self, file: str) -> Path:
        missing = f"{self.name}/{file} is not in TXLIB_DATA or in {paths.cache()}"
        remedy = f"Point TXLIB_DATA at a folder that holds {self.name}/, or allow a download."
        if os.environ.get("TXLIB_OFFLINE", "0") not in ("", "0"):
            raise DataUnavailable(f"{missing}, and TXLIB_OFFLINE forbids downloads. {remedy}")
        import pooch

        pooch.get_logger().setLevel("WARNING")
        target = paths.cache() / self.name / file
        try:
            pooch.retrieve(self._url(file), self.checksums[file], target.name, target.parent)
        except ValueError as error:
            raise TxlibError(
                f"The download of {self._url(file)} is damaged or cut off, and was not kept. Try again."
            ) from error
        except OSError as error:
            raise DataUnavailable(f"{missing}, and its download failed: {error}. {remedy}") from error
        return target
