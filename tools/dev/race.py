"""Evaluates a table of expressions in a Pharo image on Fresnel and on another VM, in turn. Each row
is a process of its own, start-up included; with --rounds, one process runs the whole table again
and again. Each ratio is the median over the pairs of runs; above 1, Fresnel takes less.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from builds import ON_LINUX, ROOT, build, copy_image, find_program

PEAK_UNITS_PER_MB = 1 << (10 if ON_LINUX else 20)
ANSWER_MARK = b"race answer: "  # as run_rounds.st prints it
DIGITS = {"seconds": 3, "CPU seconds": 3, "peak MB": 0}

Table = dict[str, str]


class Sample(NamedTuple):
    answer: bytes
    costs: dict[str, float]  # by some of the keys of DIGITS


Pair = list[Sample]  # Fresnel's, then the other VM's


def read_table(path: Path) -> Table:
    """A heading, then a name, a tab and an expression on each line."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")[1:]
    except (OSError, UnicodeError) as error:
        sys.exit(f"dev: cannot read {path}: {error}")
    rows = [line.split("\t", 1) for line in lines if line.strip()]
    if not rows or any(len(row) != 2 or not row[1].strip() for row in rows):
        sys.exit(f"dev: {path} needs a heading, then lines of a name, a tab and an expression")
    table = {name: expression for name, expression in rows}
    if len(table) != len(rows):
        sys.exit(f"dev: two rows of {path} have the same name")
    return table


class Process:
    """A program whose costs are measured."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.name = command[0]
        self.started = time.perf_counter()
        self.child = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert self.child.stdin and self.child.stdout
        self.input, self.output = self.child.stdin, self.child.stdout

    def cpu_seconds(self) -> float:
        """So far, in all its threads."""
        if ON_LINUX:  # the clock that clock_getcpuclockid names
            return time.clock_gettime(~self.child.pid << 3 | 2)
        used = subprocess.check_output(["ps", "-o", "cputime=", "-p", str(self.child.pid)])
        minutes, seconds = used.split(b":")
        return 60 * int(minutes) + float(seconds)

    def ask(self, name: str, expression: str) -> Sample:
        """Has run_rounds.st evaluate one row."""
        start, cpu_start = time.perf_counter(), self.cpu_seconds()
        with suppress(BrokenPipeError):
            self.input.write(expression.encode() + b"\n")
            self.input.flush()
        said = []
        for line in self.output:
            if line.startswith(ANSWER_MARK):
                return Sample(line.removeprefix(ANSWER_MARK).rstrip(),
                              {"seconds": time.perf_counter() - start,
                               "CPU seconds": self.cpu_seconds() - cpu_start})
            said.append(line)
        sys.exit(f"{b''.join(said).decode(errors='replace')}"
                 f"dev: {self.name} ended with {self.child.wait()} in {name}")

    def finish(self) -> Sample:
        """The last line printed, and the costs of the whole process."""
        self.input.close()
        with self.output:
            said = self.output.read()
        _, status, usage = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        if self.child.returncode:
            sys.exit(f"{said.decode(errors='replace')}"
                     f"dev: {self.name} ended with {self.child.returncode}")
        return Sample(b"".join(said.splitlines()[-1:]),
                      {"seconds": time.perf_counter() - self.started,
                       "CPU seconds": usage.ru_utime + usage.ru_stime,
                       "peak MB": usage.ru_maxrss / PEAK_UNITS_PER_MB})


def smalltalk_process(vm: list[str], image: Path, expression: str) -> Process:
    return Process([*vm, "--headless", image.name, "--no-default-preferences", "eval", expression],
                   image.parent)


def check_answers(name: str, pairs: list[Pair]) -> None:
    answers = {sample.answer for pair in pairs for sample in pair}
    if len(answers) != 1:
        sys.exit(f"dev: the answers to {name} differ: {sorted(answers)}")


def print_heading(title: str, measures: list[str]) -> None:
    print(f"{title:16}" + "".join(f"{measure:>26}" for measure in measures))
    print(f"{'':16}" + f"{'Fresnel':>9}{'other':>9}{'ratio':>8}" * len(measures))


def print_row(name: str, pairs: list[Pair], measures: list[str]) -> list[float]:
    """Answers the ratios."""
    row, ratios = f"{name:16}", []
    for measure in measures:
        ours, theirs = ([pair[side].costs[measure] for pair in pairs] for side in (0, 1))
        # A clock may not move during a very short row.
        ratios.append(statistics.median(
            max(other, 1e-6) / max(own, 1e-6) for own, other in zip(ours, theirs)))
        for side in ours, theirs:
            row += f"{statistics.median(side):9.{DIGITS[measure]}f}"
        row += f"{ratios[-1]:7.2f}x"
    print(row, flush=True)
    return ratios


def print_mean(rows: list[list[float]]) -> None:
    print(f"{'geometric mean':16}" + "".join(
        f"{statistics.geometric_mean(column):25.2f}x" for column in zip(*rows)))


def race_processes(table: Table, vms: list[list[str]], image: Path, count: int) -> None:
    print_heading("", list(DIGITS))
    rows = []
    for name, expression in table.items():
        pairs = [[smalltalk_process(vm, image, expression).finish() for vm in vms]
                 for _ in range(count)]
        check_answers(name, pairs)
        rows.append(print_row(name, pairs, list(DIGITS)))
    print_mean(rows)


def race_rounds(table: Table, vms: list[list[str]], image: Path, count: int,
                reported: list[int]) -> None:
    script = Path(__file__).with_name("run_rounds.st").read_text()
    steps = [(number, name) for number in range(1, max(reported) + 1) for name in table]
    pairs: dict[tuple[int, str], list[Pair]] = {step: [] for step in steps}
    wholes: list[Pair] = []
    for _ in range(count):
        for each in *pairs.values(), wholes:
            each.append([])
        for vm in vms:
            process = smalltalk_process(vm, image, script)
            process.ask("start-up", "nil")
            for number, name in steps:
                label = f"{name} (round {number})"
                pairs[number, name][-1].append(process.ask(label, table[name]))
                check_answers(label, pairs[number, name])
            wholes[-1].append(process.finish())
    times = ["seconds", "CPU seconds"]
    for number in reported:
        print_heading(f"round {number}", times)
        print_mean([print_row(name, pairs[number, name], times) for name in table])
        print()
    print_heading("", list(DIGITS))
    print_row("whole process", wholes, list(DIGITS))


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def round_numbers(text: str) -> list[int]:
    return sorted({positive(each) for each in text.split(",")})


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev race", description=__doc__)
    add = parser.add_argument
    add("image", type=Path)
    add("names", nargs="*", metavar="NAME", help="only these rows")
    add("--against", metavar="VM", required=True)
    add("--table", type=Path, default=ROOT / "bench/pharo/workloads.tsv")
    add("--pairs", type=positive, default=5)
    add("--rounds", type=round_numbers, metavar="N[,N...]",
        help="run the table N times in one process, and report round N; 3,10 reports both")
    add("--warm-up", action="store_true",
        help="give Fresnel a warm-up file, from one run of the table that is not counted")
    add("--vm", help="race this Fresnel, and build none")
    add("--options", default="", help="for Fresnel: --options=--tier=baseline")
    options = parser.parse_intermixed_args()
    table = read_table(options.table)
    for name in set(options.names) - set(table):
        parser.error(f"{options.table} has no row named {name}")
    table = {name: table[name] for name in options.names or table}
    if not options.image.is_file():
        parser.error(f"no such image: {options.image}")

    other = find_program(options.against)
    fresnel = find_program(options.vm) if options.vm else str(build("native"))
    with tempfile.TemporaryDirectory() as scratch:
        image = copy_image(options.image.resolve(), Path(scratch))
        warm_up = f"--warm-up={Path(scratch, 'warm-up') if options.warm_up else 'off'}"
        vms = [[fresnel, warm_up, *shlex.split(options.options)], [other]]
        print(f"With {'a' if options.warm_up else 'no'} warm-up file", flush=True)
        for expression in table.values() if options.warm_up else []:
            smalltalk_process(vms[0], image, expression).finish()
        if options.rounds:
            race_rounds(table, vms, image, options.pairs, options.rounds)
        else:
            race_processes(table, vms, image, options.pairs)


if __name__ == "__main__":
    main()
