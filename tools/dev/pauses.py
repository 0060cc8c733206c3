"""Runs the programs of bench/pharo/pauses.tsv on Fresnel and on the others named, in turn. Each
answers its longest pause: the most time between two readings of the clock in its loop. The medians
are printed, and a chart is left in out/pauses.
"""

import argparse
import json
import platform
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from builds import ROOT, build, copy_image, find_program
from race import DIGITS, Process, Sample, positive, read_table, smalltalk_process

OUT = ROOT / "out/pauses"
TABLE = ROOT / "bench/pharo/pauses.tsv"
SOURCES = ROOT / "bench/pauses"

Starter = Callable[[str], Process]  # of a row, by its name


def starter(command: list[str], folder: Path) -> Starter:
    return lambda name: Process([*command, name], folder)


def build_peers(options: argparse.Namespace, scratch: Path) -> dict[str, Starter]:
    peers = {}
    if options.go:
        subprocess.run([find_program("go"), "build", "-o", scratch / "go", SOURCES / "pauses.go"],
                       check=True)
        peers["Go"] = starter([str(scratch / "go")], scratch)
    if options.zgc:
        subprocess.run([find_program("javac"), "-d", scratch, SOURCES / "Pauses.java"], check=True)
        peers["ZGC"] = starter([find_program("java"), "-XX:+UseZGC", "Pauses"], scratch)
    return peers


def longest_pause(sample: Sample) -> int:
    if not sample.answer.strip().isdigit():
        sys.exit(f"dev: {sample.answer!r} is no number of microseconds")
    return int(sample.answer)


def measure(name: str, starters: dict[str, Starter], runs: int) -> dict[str, list[int]]:
    samples: dict[str, list[Sample]] = {label: [] for label in starters}
    for _ in range(runs):
        for label, start in starters.items():
            samples[label].append(start(name).finish())
    pauses = {label: [longest_pause(one) for one in each] for label, each in samples.items()}
    print(f"{name:16}{'longest ms':>14}" + "".join(f"{cost:>14}" for cost in DIGITS))
    for label, each in samples.items():
        print(f"  {label:14}{statistics.median(pauses[label]) / 1000:14.2f}" + "".join(
            f"{statistics.median(one.costs[cost] for one in each):14.{digits}f}"
            for cost, digits in DIGITS.items()), flush=True)
    return pauses


def draw(fresnel: str, labels: list[str], pauses: dict[str, dict[str, list[int]]]) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    series = [{"label": label, "vm": label, "machine": platform.platform(),
               "benchmarks": [{"name": name, "samples": row[label]}
                              for name, row in pauses.items()]}
              for label in labels]
    (OUT / "pauses.json").write_text(json.dumps(
        {"format": "fresnel-bench-1", "unit": "microseconds", "size": "full", "series": series}))
    subprocess.run([fresnel, "compare", "--html=pauses.html", "--svg=pauses.svg", "pauses.json"],
                   cwd=OUT, stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev pauses", description=__doc__)
    add = parser.add_argument
    add("image", type=Path)
    add("names", nargs="*", metavar="NAME", help="only these rows")
    add("--against", metavar="VM", help="another Smalltalk VM")
    add("--go", action="store_true", help="the same programs in Go; needs go")
    add("--zgc", action="store_true", help="the same in Java, with ZGC; needs a JDK from 17 on")
    add("--table", type=Path, default=TABLE, help="other programs, which Go and Java lack")
    add("--runs", type=positive, default=9)
    add("--vm", help="measure this Fresnel, and build none")
    options = parser.parse_intermixed_args()
    if (options.go or options.zgc) and options.table != TABLE:
        parser.error("--go and --zgc have only the programs of the usual table")
    if not options.table.is_file():
        parser.error(f"no such table: {options.table}")
    table = read_table(options.table)
    for name in set(options.names) - set(table):
        parser.error(f"there is no row named {name}")
    if not options.image.is_file():
        parser.error(f"no such image: {options.image}")

    fresnel = find_program(options.vm) if options.vm else str(build("native"))
    vms = {"Other VM": [find_program(options.against)]} if options.against else {}
    vms["Fresnel"] = [fresnel, "--warm-up=off"]
    with tempfile.TemporaryDirectory() as scratch:
        image = copy_image(options.image.resolve(), Path(scratch))

        def start_row(vm: list[str], name: str) -> Process:
            return smalltalk_process(vm, image, table[name])

        starters: dict[str, Starter] = {label: partial(start_row, vm) for label, vm in vms.items()}
        starters.update(build_peers(options, Path(scratch)))
        pauses = {name: measure(name, starters, options.runs) for name in options.names or table}
    if len(starters) > 1:  # the chart is of ratios
        draw(fresnel, list(starters), pauses)


if __name__ == "__main__":
    main()
