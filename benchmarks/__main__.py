"""Time each feature beside its baseline, and keep the figures for the book. It wants an idle machine."""

import argparse
import json
import os
import platform
from dataclasses import asdict
from importlib import import_module

from txlib import paths
from txlib.files import replacing

NAMES = ("csae", "training", "gases", "monitor", "book")

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default: all")
parser.add_argument("--scale", type=int, default=1, help="times the usual size")
options = parser.parse_args()

for name in options.names or NAMES:
    results = []
    for result in import_module(f"benchmarks.{name}").measure(options.scale):
        print(
            f"{result.work}: {result.baseline_seconds / result.seconds:.2f} times as fast as {result.baseline}"
        )
        results.append({k: round(v, 3) if isinstance(v, float) else v for k, v in asdict(result).items()})
    if results:
        figures = {
            "hardware": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
            "results": results,
        }
        with replacing(paths.DATA / "benchmarks" / f"{name}-x{options.scale}.json") as draft:
            draft.write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n", "utf-8")
