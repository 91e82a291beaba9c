"""Runs the speed benchmarks, each beside its peer. docs/performance.md has the method."""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import growth, live, waits


def model(data: Path) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("model.py"), data], check=True)


def fuzz(_: Path) -> None:
    subprocess.run([sys.executable, "-m", "benchmarks.fuzz", "100"], check=True)


def dashboard(_: Path) -> None:
    subprocess.run([sys.executable, "-m", "benchmarks.dashboard"], check=True)


ROWS = {
    row.__name__: row
    for row in (
        *(model, live.alert, live.second_look, live.flood, live.load, live.sizing),
        *(waits.replay, waits.waits, growth.tenfold, growth.year, dashboard, fuzz),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all")
    parser.add_argument("--minutes", type=float, default=10, help="how long `load` runs")
    parser.add_argument("--messages", type=int, default=10_000, help="how many `replay` reads")
    options = parser.parse_intermixed_args()
    sizes = {"load": [options.minutes], "replay": [options.messages]}
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}. Choose from {', '.join(ROWS)}")
    if not (options.data / "eval/cancer-forum.jsonl").is_file():
        parser.error(f"{options.data} should hold eval/cancer-forum.jsonl")
    sys.stdout.reconfigure(line_buffering=True)
    for name in options.rows or ROWS:
        print(f"\n## {name} (load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")
        began = time.monotonic()
        if asyncio.iscoroutine(running := ROWS[name](options.data, *sizes.get(name, ()))):
            asyncio.run(running)
        print(f"  This row took {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
