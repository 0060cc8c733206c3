"""Evaluates expressions in a Pharo image on Fresnel and on another VM, in turn, and compares whole
processes. Each ratio is the median over the pairs of runs; above 1, Fresnel takes less.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from builds import ON_LINUX, ROOT, build, copy_image

PEAK_UNITS_PER_MB = 1 << (10 if ON_LINUX else 20)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def read_table(path: Path) -> dict[str, str]:
    """A heading, then a name, a tab and an expression on each line."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()[1:]
    except (OSError, UnicodeError) as error:
        sys.exit(f"dev: cannot read {path}: {error}")
    rows = [line.split("\t", 1) for line in lines if line]
    if not rows or any(len(row) != 2 for row in rows):
        sys.exit(f"dev: {path} needs a heading, then lines of a name, a tab and an expression")
    return {name: expression for name, expression in rows}


def evaluate(vm: list[str], image: Path, expression: str) -> tuple[bytes, Cost]:
    command = [*vm, "--headless", image.name, "--no-default-preferences", "eval", expression]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=image.parent, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout is not None
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / PEAK_UNITS_PER_MB)
    if process.returncode:
        sys.exit(f"{said.decode(errors='replace')}dev: {vm[0]} ended with {process.returncode}")
    return b"".join(said.splitlines()[-1:]), cost


def race(name: str, expression: str, vms: list[list[str]], image: Path, pairs: int) -> Cost:
    """Prints a row, and answers the ratios."""
    runs = [[evaluate(vm, image, expression) for vm in vms] for _ in range(pairs)]
    answers = {answer for pair in runs for answer, _ in pair}
    if len(answers) != 1:
        sys.exit(f"dev: the answers to {name} differ: {sorted(answers)}")
    row, ratios = f"{name:16}", []
    for column, digits in enumerate((3, 3, 0)):
        ours, theirs = ([pair[side][1][column] for pair in runs] for side in (0, 1))
        ratios.append(statistics.median(other / own for own, other in zip(ours, theirs)))
        row += "".join(f"{statistics.median(side):9.{digits}f}" for side in (ours, theirs))
        row += f"{ratios[-1]:7.2f}x"
    print(row, flush=True)
    return Cost(*ratios)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev race", description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these rows")
    parser.add_argument("--against", metavar="VM", required=True)
    parser.add_argument("--table", type=Path, default=ROOT / "bench/pharo/workloads.tsv")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--options", default="", help="for Fresnel: --options=--tier=baseline")
    options = parser.parse_intermixed_args()
    table = read_table(options.table)
    other = shutil.which(options.against)
    for name in set(options.names) - set(table):
        parser.error(f"{options.table} has no row named {name}")
    if other is None or not options.image.is_file():
        parser.error(f"no such program: {options.against}" if other is None
                     else f"no such image: {options.image}")
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")

    vms = [[str(build("native")), *shlex.split(options.options)], [os.path.abspath(other)]]
    print(f"{'':16}" + "".join(f"{title:>26}" for title in ("seconds", "CPU seconds", "peak MB")))
    print(f"{'':16}" + f"{'Fresnel':>9}{'other':>9}{'ratio':>8}" * len(Cost._fields))
    with tempfile.TemporaryDirectory() as scratch:
        image = copy_image(options.image.resolve(), Path(scratch))
        rows = [race(name, table[name], vms, image, options.pairs)
                for name in options.names or table]
    print(f"{'geometric mean':16}" + "".join(
        f"{statistics.geometric_mean(column):25.2f}x" for column in zip(*rows)))


if __name__ == "__main__":
    main()
