#!/usr/bin/env python3
"""Runs random Smalltalk programs in each tier and compares the answers with the interpreter's."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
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
from tree import SUPERCLASSES, Program

RUNTIME = Path(__file__).parent / "Generated-Runtime"
REFERENCE = "--tier=interpreter"
MODES = ["--tier=baseline --stress=compile", "--stress=optimize",
         "--stress=optimize,deoptimize,interleave"]
ANSWER = re.compile(r"^answer P(\d+) (\d+) errors (\d+)$", re.MULTILINE)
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


@dataclass
class Runner:
    vm: list[str]
    rounds: int
    phases: int
    timeout: float
    folder: Path

    def write(self, programs: Sequence[Program]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(RUNTIME, self.folder / RUNTIME.name)
        package = self.folder / "Generated"
        package.mkdir()
        (package / "package.st").write_text("Package { #name : 'Generated' }\n")
        for index, program in enumerate(programs):
            program.write(f"P{index}", package)
        (package / "BatchTest.class.st").write_text(
            "Class { #name : 'BatchTest', #superclass : 'TestCase', #category : 'Generated' }\n\n"
            "{ #category : 'tests' }\nBatchTest >> testPrograms [\n"
            f"\tGeneratedProgram runFirst: {len(programs)} rounds: {self.rounds} "
            f"phases: {self.phases}\n]\n")

    def run(self, mode: str) -> Run:
        command = [*self.vm, *shlex.split(mode), "test", str(self.folder)]
        try:
            result = subprocess.run(command, capture_output=True, timeout=self.timeout, check=False)
            output, errors, ending = result.stdout, result.stderr, f"status {result.returncode}"
        except subprocess.TimeoutExpired as timeout:
            output, errors, ending = timeout.stdout or b"", timeout.stderr or b"", "a time-out"
        text, trace = output.decode(errors="replace"), errors.decode(errors="replace")
        return Run([f"{digest} after {count} errors" for _, digest, count in ANSWER.findall(text)],
                   f"{ending}\n{ANSWER.sub('', text).strip()[:1000]}\n{trace[-1500:]}",
                   Counter({name: len(set(each.findall(trace))) for name, each in EVENTS.items()}))

    def first_failing(self, programs: Sequence[Program], mode: str) -> int | None:
        self.write(programs)
        return first_difference(self.run(REFERENCE), self.run(mode))


def first_difference(expected: Run, actual: Run) -> int | None:
    for index, answer in enumerate(expected.answers):
        if actual.answers[index:index + 1] != [answer]:
            return index
    return None


def report(runner: Runner, batch: Sequence[Program], mode: str, should_shrink: bool) -> None:
    """The last program of the batch differed."""
    programs = batch[-1:]
    if runner.first_failing(programs, mode) is None:
        print("It differs only after the programs before it in its batch.")
        programs = batch
    elif should_shrink:
        programs = [shrink(batch[-1], lambda candidates: runner.first_failing(candidates, mode))]
        for owner in SUPERCLASSES:
            source = programs[0].class_source("P0", owner)
            print(re.sub(r"(?m)^(Class )?\{ #.*\n|^\n", "", source), end="")
    runner.write(programs)
    for each in (REFERENCE, mode):
        run = runner.run(each)
        print(f"{each}: {run.answers[-1] if len(run.answers) == len(programs) else run.ending}")
    kept = Path(tempfile.mkdtemp(prefix="program-"))
    shutil.copytree(runner.folder, kept, dirs_exist_ok=True)
    print(f"To repeat: {shlex.join(runner.vm)} {mode} test {kept}", flush=True)


def compare(runner: Runner, options: argparse.Namespace) -> int:
    modes: list[str] = options.mode or MODES
    trace = " --trace=optimizer,deoptimization" if options.count_events else ""
    events: dict[str, Counter[str]] = {mode: Counter() for mode in modes}
    seed, end, failures = options.seed, options.seed + options.count, 0
    start = time.monotonic()
    while seed < end and failures < options.max_failures:
        count = min(options.batch, end - seed)
        programs = [generate(each, options.methods) for each in range(seed, seed + count)]
        runner.write(programs)
        expected = runner.run(REFERENCE)
        if len(expected.answers) < count:
            print(f"Seed {seed + len(expected.answers)}: interpreter ended by {expected.ending}")
            count, failures = len(expected.answers) + 1, failures + 1
        for mode in modes:
            actual = runner.run(mode + trace)
            events[mode] += actual.events
            if (index := first_difference(expected, actual)) is not None:
                print(f"Seed {seed + index} (batch from {seed}) differs under {mode}", flush=True)
                if index == len(actual.answers):
                    print(f"It ended by {actual.ending}")
                report(runner, programs[:index + 1], mode, not options.no_shrink)
                count, failures = index + 1, failures + 1
                break
        seed += count
        if options.minutes and time.monotonic() - start > options.minutes * 60:
            break
    print(f"{seed - options.seed} programs from seed {options.seed}, {failures} differed")
    for mode, counts in events.items():
        if counts:
            print(f"{mode}: " + ", ".join(f"{counts[name]} {name}" for name in EVENTS))
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vm", default="fresnel", help="the command that runs the VM")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=1000, help="how many programs")
    parser.add_argument("--minutes", type=float, help="start no batch after that long")
    parser.add_argument("--methods", type=int, default=5,
                        help="the most methods in each, besides its entry and overrides")
    parser.add_argument("--rounds", type=int, default=60,
                        help="warm-up calls of each; 3000 reaches the optimiser without stress")
    parser.add_argument("--phases", type=int, default=3,
                        help="how often each is warmed and then given odd inputs")
    parser.add_argument("--mode", action="append", help=f"VM flags to try; by default {MODES}")
    parser.add_argument("--batch", type=int, default=200, help="programs to a process")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for a process")
    parser.add_argument("--max-failures", type=int, default=1)
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--count-events", action="store_true",
                        help="count the programs that were optimised, inlined and deoptimised")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(shlex.split(options.vm), options.rounds, options.phases, options.timeout,
                        Path(folder, "batch"))
        return compare(runner, options)


if __name__ == "__main__":
    sys.exit(main())
