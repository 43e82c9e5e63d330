"""The commands for people's own files. Each reads, calls one library function, and writes."""

import argparse
import sys
from pathlib import Path


def diagnose(options: argparse.Namespace) -> int:
    from txlib.gases import diagnose, diagnoser, samples
    from txlib.tables import reading, writing

    writing.check_outputs([options.out, options.report], options.file, diagnoser.locate(options.model))
    model, table = diagnoser.Diagnoser.load(options.model), reading.read(options.file, samples.COLUMNS)
    diagnosed = diagnose.diagnose(table, model)
    if options.report:
        from txlib import files, report

        with files.replacing(options.report) as draft:
            draft.write_text(
                report.render(table, diagnosed, model, f"Gas report: {options.file.name}"), "utf-8"
            )
    writing.write(diagnosed, options.out)
    _tell(model.terms)
    return 0


def train(options: argparse.Namespace) -> int:
    from txlib import fitting
    from txlib.tables import reading, writing

    writing.check_outputs([options.out], options.file)
    fitted = fitting.train(reading.read(options.file, *fitting.KINDS), options.seed)
    fitted.model.save(options.out)
    print(fitted)
    return 0


def adapt(options: argparse.Namespace) -> int:
    from txlib import fitting
    from txlib.gases.diagnoser import locate
    from txlib.tables import reading, writing

    writing.check_outputs([options.out], options.file, locate(options.model))
    model, table = fitting.load(options.model), reading.read(options.file, *fitting.KINDS)
    fitted = fitting.adapt(table, model, options.method, options.seed)
    fitted.model.save(options.out)
    print(fitted)
    _tell(getattr(model, "terms", ""))
    return 0


def classify(options: argparse.Namespace) -> int:
    from txlib.currents import events
    from txlib.currents.symmetry import Classifier
    from txlib.tables import reading, writing

    writing.check_outputs([options.out], options.file, Path(options.model))
    model = Classifier.load(options.model)
    classified = events.classify(reading.read(options.file, events.COLUMNS), model)
    writing.write(classified, options.out)
    _tell(*classified.attrs["notes"])
    return 0


def monitor(options: argparse.Namespace) -> int:
    import json
    from contextlib import nullcontext

    from txlib.currents import logs
    from txlib.currents.symmetry import Classifier
    from txlib.tables import reading

    model, piped = Classifier.load(options.model), str(options.file) == "-"
    with (
        nullcontext(reading.read(options.file, logs.COLUMNS))
        if options.file.suffix.lower() in reading.WORKBOOKS
        else open(sys.stdin.fileno() if piped else options.file, encoding="utf-8-sig", closefd=not piped)
    ) as log:
        for report in logs.monitor(log, model, options.threshold, options.confidence, _tell):
            print(json.dumps(report, default=str), flush=True)
    return 0


def _tell(*notes: str) -> None:
    for note in filter(None, notes):
        print(f"txlib: {note}", file=sys.stderr, flush=True)
