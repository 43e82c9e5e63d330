"""The commands that build the book and check its results."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from txlib.errors import DataUnavailable, TxlibError


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise TxlibError(f"This needs {error.name}: install txlib with its `{name}` extra.") from None


def book(options: argparse.Namespace) -> int:
    with _extra("book"):
        from txlib.publish.book import build

    print(f"The book is at {build(options.out, options.pdf)}")
    return 0


def course(options: argparse.Namespace) -> int:
    with _extra("book"):
        from txlib.course.folders import write

    write(options.folder)
    print(f"The course is in {options.folder / 'student'} and {options.folder / 'instructor'}")
    return 0


def claims(options: argparse.Namespace) -> int:
    import json
    from itertools import groupby

    from txlib.studies.catalogue import scorecard

    if options.json:
        print(json.dumps(scorecard(), indent=2))
        return 0
    for _, group in groupby(scorecard(), lambda row: row["statement"]):
        rows = list(group)
        print("{paper}, {place}: {statement}\n  reported: {reported}".format(**rows[0]))
        print(*("  {data}: {ours} -> {verdict}".format(**row) for row in rows), "", sep="\n")
    return 0


def reproduce(options: argparse.Namespace) -> int:
    if not options.scheduler:
        return _reproduce(options)
    with _extra("cluster"):
        from txlib.studies.cluster import connected

    with connected(options.scheduler):
        return _reproduce(options)


def _reproduce(options: argparse.Namespace) -> int:
    from statistics import fmean

    from tqdm import tqdm

    from txlib import paths
    from txlib.studies import catalogue, records, runner

    skipped = False
    for study in catalogue.studies(options.study):
        runs = runner.reproduce(study, options.profile, options.out, options.jobs, options.device)
        total = len(study.grid(options.profile))
        try:
            ours = {
                r.run: study.headline(r.results) for r in tqdm(runs, study.name, total, False, disable=None)
            }
        except DataUnavailable as error:
            print(f"{study.name}: not run. {error}", file=sys.stderr)
            skipped = True
            continue
        files = {
            run: records.location(paths.RECORDS, study.name, "paper", run) for run in study.grid("paper")
        }
        kept = {
            run: study.headline(records.read(file).results) for run, file in files.items() if file.exists()
        }
        shared = ours.keys() & kept.keys()
        line = f"{study.name}: {total} {options.profile} runs, mean headline {fmean(ours.values()):.4f}"
        if shared:
            gap = max(abs(ours[run] - kept[run]) for run in shared)
            line += f"; committed {fmean(kept[run] for run in shared):.4f}; largest difference {gap:.4f}"
        print(line, flush=True)
    if options.profile == "quick":
        print(
            "Quick runs are far smaller than the committed ones. Use --profile paper to compare like with like."
        )
    print(f"Records are in {options.out / options.profile}")
    return int(skipped)


def verify(options: argparse.Namespace) -> int:
    from txlib.studies import catalogue, runner

    drifted = False
    for study in catalogue.studies(options.study):
        try:
            problems = runner.verify(study, jobs=options.jobs)
        except DataUnavailable as error:
            print(f"{study.name}: not checked. {error}")
            continue
        drifted |= bool(problems)
        outcome = f"{len(problems)} DRIFTED" if problems else "all match today's code"
        print(f"{study.name}: {len(study.grid('paper'))} records, {outcome}", flush=True)
        for run, problem in problems.items():
            print(f"  {run}: {problem}")
    if drifted:
        print("If the change is meant, renew them: txlib reproduce STUDY --profile paper --out data/records")
    return int(drifted)
