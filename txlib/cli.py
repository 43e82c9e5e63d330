"""The `txlib` command. Each subcommand imports what it needs when it runs, so the others start fast."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from txlib.errors import DataUnavailable, TxlibError


def book(options: argparse.Namespace) -> int:
    try:
        from txlib.publish.book import build
    except ModuleNotFoundError as error:
        raise TxlibError(f"The book needs {error.name}: install txlib with its `book` extra.") from None

    print(f"The book is at {build(options.out)}")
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
    from statistics import fmean

    from tqdm import tqdm

    from txlib import paths
    from txlib.studies import catalogue, records, runner

    skipped = False
    for study in catalogue.studies(options.study):
        runs = runner.reproduce(study, options.profile, options.out, options.jobs)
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


def diagnose(options: argparse.Namespace) -> int:
    from txlib.gases.diagnose import diagnose_file

    diagnose_file(options.file, options.out)
    return 0


def _jobs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="txlib", description="Fault diagnosis of power transformers.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    commands = {}
    for run, purpose in {
        book: "build the HTML book",
        claims: "print the scorecard: each paper's claims, and our verdicts",
        reproduce: "run studies and compare them with the committed records",
        verify: "check the committed records against today's code; exit 1 on drift",
        diagnose: "give the standard rules' verdicts for a CSV of dissolved gases",
    }.items():
        commands[run] = subparsers.add_parser(run.__name__, help=purpose, description=purpose)
        commands[run].set_defaults(run=run)

    commands[book].add_argument(
        "--out", type=Path, default="_build/html", metavar="DIR", help="default: %(default)s"
    )
    commands[claims].add_argument("--json", action="store_true", help="print a JSON list")
    for command in (commands[reproduce], commands[verify]):
        command.add_argument("study", nargs="?", metavar="STUDY", help="a study, wang or mao; default: all")
        command.add_argument("--jobs", type=_jobs, default=-1, metavar="N", help="default: one per core")
    commands[reproduce].add_argument(
        "--profile", choices=["quick", "paper"], default="quick", help="seconds (the default), or full size"
    )
    commands[reproduce].add_argument(
        "--out", type=Path, default="reruns", metavar="DIR", help="default: %(default)s"
    )
    commands[diagnose].add_argument(
        "file", type=Path, metavar="FILE", help="columns h2, ch4, c2h6, c2h4, c2h2 in ppm"
    )
    commands[diagnose].add_argument(
        "--out", type=Path, metavar="F", help="a CSV to write; default: standard output"
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except BrokenPipeError:
        return 0
    except (TxlibError, OSError) as error:
        print(f"txlib: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
