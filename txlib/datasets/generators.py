"""Measured ground faults on two laboratory generators (Tominaga et al., 2024; CC BY 4.0)."""

import re
from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np

from txlib.datasets.fetch import PublicData

DATA = PublicData.named("generators")
SAMPLES_PER_SECOND = 960
# The neutral-side currents. The files' IFAULT and VFAULT columns would give the answer away.
CURRENT_COLUMNS = (5, 6, 7)
# The FAULT flag rises at row 128, but the currents change only at rows 160 to 176.
FAULT_ROW = 178
MACHINES = {
    "2kva-9ohm": "GEN_2KVA.*ZN_009",
    "2kva-27ohm": "GEN_2KVA.*ZN_027",
    "2kva-56ohm": "GEN_2KVA.*ZN_056",
    "3kva": "GEN_3KVA",
}


@dataclass(frozen=True)
class Recording:
    """Three currents in amperes. Recordings of one `setting` differ only in when the fault began."""

    currents: np.ndarray
    fault: str
    setting: str


@cache
def recordings(machine: str) -> list[Recording]:
    """Every recording of one of MACHINES, in the order of their names."""
    return [
        Recording(
            np.loadtxt(BytesIO(DATA.read(file)), delimiter=",", skiprows=1, usecols=CURRENT_COLUMNS),
            fault=file.split("_TYPE_")[1].split("_")[0],
            setting=re.sub(r"(_INC\d+)?\.csv$", "", file),
        )
        for file in sorted(DATA.checksums)
        if re.match(MACHINES[machine], file)
    ]
