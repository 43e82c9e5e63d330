"""Timings beside plain baselines. Run `python -m benchmarks`."""
