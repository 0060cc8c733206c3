#!/usr/bin/env python3
"""Runs random Smalltalk programs in each tier and compares the answers with the interpreter's."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
import gc
import os
from pathlib import Path
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time

from generate import generate
from shrink import shrink
from templates import FAMILIES
from tree import SUPERCLASSES, Program

HERE = Path(__file__).absolute().parent
SOURCES = [HERE.parents[2] / "image" / "kernel", HERE / "Generated-Runtime"]


@dataclass(frozen=True)
class Mode:
    options: str
    repeats: int  # Of the plain inputs: enough for the highest tier to start.


REFERENCE = Mode("--tier=interpreter", 1)
MODES = {
    "baseline": Mode("--tier=baseline --stress=compile", 1),
    "optimize": Mode("--stress=optimize", 3),
    "old-cpu": Mode("--stress=optimize,old-cpu", 3),
    "deoptimize": Mode("--stress=optimize,deoptimize,interleave", 3),
    "shipping": Mode("", 140),
    # The same thresholds, with code that is sure to be there when the odd inputs come.
    "in-line": Mode("--stress=in-line", 140),
}
# Unless modes are named, each batch runs in the next of these.
ROTA = ["optimize", "shipping", "deoptimize", "optimize", "baseline", "in-line",
        "optimize", "shipping", "optimize", "old-cpu", "in-line", "optimize"]
SLOWEST_TO_SHRINK = 1  # Seconds, for one program: shrinking runs thousands.

ANSWER = re.compile(r"^answer (\d+ errors \d+ contradictions \d+)$", re.MULTILINE)
# What the VM's trace says of a program's methods.
EVENTS = {
    "optimised": re.compile(r"^optimi[sz]\w* .*?\bP(\d+)[ABC]\b", re.MULTILINE),
    "with inlining": re.compile(r"^\s+inlined .*?\bP(\d+)[ABC]\b", re.MULTILINE),
    "deoptimised": re.compile(r"^deoptimi[sz]\w* .*?\bP(\d+)[ABC]\b", re.MULTILINE),
}


@dataclass
class Run:
    """The answers stop short of the programs if the VM crashed or hung."""

    answers: list[str]
    ending: str
    events: Counter[str] = field(default_factory=Counter)

    def first_fault(self, count: int, expected: "Run") -> int | None:
        """The first program that did not end, contradicted itself, or differs."""
        for index in range(count):
            answer = self.answers[index:index + 1]
            if not answer or not answer[0].endswith(" 0") or answer[0] != expected.answers[index]:
                return index
        return None


@dataclass
class Runner:
    options: argparse.Namespace
    folder: Path
    count: int = 0

    def build(self, programs: Sequence[Program]) -> None:
        package = self.folder / "Generated"
        if len(programs) != self.count:
            shutil.rmtree(package, ignore_errors=True)
            package.mkdir()
        self.count = len(programs)
        for index, program in enumerate(programs):
            program.write(f"P{index}", package)
        subprocess.run([*shlex.split(self.options.builder or self.options.vm), "build-image",
                        self.folder / "programs.image", *SOURCES, package], check=True)

    def command(self, mode: Mode, count: int, folder: Path, *extra: str) -> list[str]:
        return [*shlex.split(self.options.vm), *shlex.split(mode.options), *extra,
                "--maxOldSpaceSize=256M", str(folder / "programs.image"), "eval",
                f"ProgramRunner runFirst: {count} rounds: {self.options.rounds} "
                f"phases: {self.options.phases} repeats: {mode.repeats}"]

    def run(self, mode: Mode, count: int, counts_events: bool = False) -> Run:
        trace_options = ["--trace=optimizer,deoptimization"] * counts_events
        try:
            result = subprocess.run(self.command(mode, count, self.folder, *trace_options),
                                    capture_output=True, timeout=self.options.timeout, check=False,
                                    cwd=self.folder)
            output, errors, ending = result.stdout, result.stderr, f"status {result.returncode}"
        except subprocess.TimeoutExpired as timeout:
            output, errors, ending = timeout.stdout or b"", timeout.stderr or b"", "a time-out"
        text, trace = output.decode(errors="replace"), errors.decode(errors="replace")
        return Run(ANSWER.findall(text),
                   f"{ending}\n{ANSWER.sub('', text).strip()[:1000]}\n{trace[-1500:]}",
                   Counter({name: len(set(each.findall(trace))) for name, each in EVENTS.items()}))

    def first_failing(self, programs: Sequence[Program], mode: Mode) -> int | None:
        self.build(programs)
        expected = self.run(REFERENCE, len(programs))
        if mode is REFERENCE:
            return expected.first_fault(len(programs), expected)
        count = len(expected.answers)
        return self.run(mode, count).first_fault(count, expected)


def report(runner: Runner, batch: Sequence[Program], mode: Mode) -> None:
    """The last program of the batch failed."""
    programs = batch[-1:]
    start = time.monotonic()
    if runner.first_failing(programs, mode) is None:
        print("It fails only after the programs before it in its batch.")
        programs = batch
    elif time.monotonic() - start > SLOWEST_TO_SHRINK:
        print("It takes too long to be shrunk.")
    elif not runner.options.no_shrink:
        programs = [shrink(batch[-1], lambda candidates: runner.first_failing(candidates, mode))]
        for owner in SUPERCLASSES:
            source = programs[0].class_source("P0", owner)
            print(re.sub(r"(?m)^(Class )?\{ #.*\n|^\n", "", source), end="")
    runner.build(programs)
    for each in dict.fromkeys([REFERENCE, mode]):
        run = runner.run(each, len(programs))
        print(f"{each.options or 'No options'}:",
              run.answers[-1] if len(run.answers) == len(programs) else f"ended by {run.ending}")
    kept = Path(tempfile.mkdtemp(prefix="program-"))
    shutil.copytree(runner.folder, kept, dirs_exist_ok=True)
    print(f"To repeat: {shlex.join(runner.command(mode, len(programs), kept))}", flush=True)


def run_batch(runner: Runner, count: int, names: list[str],
              tallies: dict[str, Counter[str]]) -> tuple[int, str] | None:
    """Answers the first program that failed, and in which mode."""
    expected = runner.run(REFERENCE, count)
    index = expected.first_fault(count, expected)
    failure = None if index is None else (index, "interpreter")
    for name in names:
        count = failure[0] if failure else count
        actual = runner.run(MODES[name], count, runner.options.count_events)
        if (index := actual.first_fault(count, expected)) is not None:
            failure = (index, name)
        tally = tallies.setdefault(name, Counter())
        tally.update(actual.events, programs=count if index is None else index + 1)
    return failure


def compare(runner: Runner) -> int:
    options = runner.options
    tallies: dict[str, Counter[str]] = {}
    seed, end, failures = options.seed, options.seed + options.count, 0
    start = time.monotonic()
    while seed < end and failures < options.max_failures:
        turn, done = divmod(seed, options.batch)
        count = min(options.batch - done, end - seed)
        programs = [generate(each, options.methods, options.family)
                    for each in range(seed, seed + count)]
        runner.build(programs)
        if failure := run_batch(runner, count, options.mode or [ROTA[turn % len(ROTA)]], tallies):
            index, name = failure
            print(f"Seed {seed + index} (batch from {seed}) fails in mode {name}", flush=True)
            report(runner, programs[:index + 1], MODES.get(name, REFERENCE))
            count, failures = index + 1, failures + 1
        seed += count
        if options.minutes and time.monotonic() - start > options.minutes * 60:
            break
    print(f"{seed - options.seed} programs from seed {options.seed}, {failures} failed")
    for name, tally in tallies.items():
        kinds = ["programs", *(EVENTS if options.count_events else [])]
        print(f"{name}: " + ", ".join(f"{tally[kind]} {kind}" for kind in kinds))
    return 1 if failures else 0


def command_of(text: str) -> str:
    """The VM runs in another folder, which takes its crash reports."""
    first, *rest = shlex.split(text)
    return shlex.join([str(Path(first).absolute()) if "/" in first else first, *rest])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vm", type=command_of, default="fresnel",
                        help="the command that runs the VM")
    parser.add_argument("--builder", help="a faster VM to build the images, if --vm is emulated")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=2400, help="how many programs")
    parser.add_argument("--minutes", type=float, help="start no batch after that long")
    parser.add_argument("--methods", type=int, default=5,
                        help="the most methods in each, besides its entry and overrides")
    parser.add_argument("--rounds", type=int, default=12, help="plain inputs in each phase")
    parser.add_argument("--phases", type=int, default=3,
                        help="how often each is warmed and then given odd inputs")
    parser.add_argument("--mode", nargs="+", choices=MODES,
                        help="run every program in these; by default batches take turns")
    parser.add_argument("--family", nargs="*", choices=FAMILIES,
                        help="give every program these; by default its seed chooses")
    parser.add_argument("--batch", type=int, default=200, help="programs to a process")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for a process")
    parser.add_argument("--max-failures", type=int, default=1)
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--count-events", action="store_true",
                        help="count the programs that were optimised, inlined and deoptimised")
    options = parser.parse_args()
    os.environ["CACHE_DIRECTORY"] = os.devnull  # With a warm-up file, a failure might not repeat.
    gc.disable()  # Trees have no cycles, and tracing them would double the cost of making them.
    with tempfile.TemporaryDirectory() as folder:
        return compare(Runner(options, Path(folder)))


if __name__ == "__main__":
    sys.exit(main())
