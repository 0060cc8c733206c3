"""Measures by how much the profiler slows each row of a table, on Linux. Two warm VMs evaluate the
row in turns of 10 ms on one core, so that both meet the machine at the same speed. One is profiled
for some rounds and then the other, which cancels what else differs between them.
"""

import argparse
import math
import os
import random
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from builds import ON_LINUX, ROOT, build, copy_image, find_program
from race import ANSWER_MARK, Process, positive, read_table, smalltalk_process

TURN_SECONDS = 0.01
WARMING_ROUNDS = 3
RESAMPLINGS = 500
# A nursery that sizes itself by the clock would give each VM other collections.
VM_OPTIONS = ["--warm-up=off", "--edenSize=16M"]

Row = list[list[float]]  # for each VM, the logarithms of its slowdowns


def pin(vm: Process) -> None:
    """The thread that runs Smalltalk. Those that it has started stay free, as they usually are."""
    cores = os.sched_getaffinity(0)
    for thread in map(int, os.listdir(f"/proc/{vm.child.pid}/task")):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread, {min(cores)} if thread == vm.child.pid else cores)


def running_seconds(vm: Process) -> float:
    """Of that thread, with its signals and interrupts, but not its waits for other programs."""
    return int(Path(f"/proc/{vm.child.pid}/schedstat").read_text().split()[0]) / 1e9


def evaluate_in_turns(vms: list[Process], expression: str) -> list[float]:
    """Answers the running seconds of each."""
    before, said = [running_seconds(vm) for vm in vms], dict.fromkeys(vms, b"")
    for vm in vms:
        pin(vm)
        vm.child.send_signal(signal.SIGSTOP)
        vm.input.write(expression.encode() + b"\n")
        vm.input.flush()
    while busy := [vm for vm in vms if b"\n" not in said[vm].partition(ANSWER_MARK)[2]]:
        for vm in busy:
            vm.child.send_signal(signal.SIGCONT)
            has_spoken = select.select([vm.output], [], [], TURN_SECONDS)[0]
            vm.child.send_signal(signal.SIGSTOP)
            if has_spoken:
                said[vm] += os.read(vm.output.fileno(), 1 << 16) or sys.exit(
                    f"{said[vm].decode(errors='replace')}dev: {vm.name} has ended")
    for vm in vms:
        vm.child.send_signal(signal.SIGCONT)
    if len({text.partition(ANSWER_MARK)[2] for text in said.values()}) != 1:
        sys.exit(f"dev: the answers differ: {list(said.values())}")
    return [running_seconds(vm) - start for vm, start in zip(vms, before)]


@contextmanager
def profiling(vm: Process, file: Path) -> Iterator[None]:
    asker = subprocess.Popen([vm.name, "inspect", str(vm.child.pid), "profile", "--seconds=86400",
                              file], stdout=subprocess.DEVNULL)
    time.sleep(0.05)  # if that is too little, the count of samples shows it
    yield
    asker.send_signal(signal.SIGINT)
    if asker.wait():
        sys.exit("dev: the profile failed")


def measure(vms: list[Process], expression: str, rounds: int, file: Path) -> tuple[Row, float]:
    """Also answers the samples taken in a second."""
    for vm in vms:
        vm.ask("start-up", "nil")
    for _ in range(WARMING_ROUNDS):
        evaluate_in_turns(vms, expression)
    row, samples, seconds = [], 0, 0.0
    for order in vms, vms[::-1]:
        with profiling(order[0], file):
            times = [evaluate_in_turns(order, expression) for _ in range(rounds)]
        row.append([math.log(profiled / plain) for profiled, plain in times])
        samples += sum(int(line.rpartition(b" ")[2]) for line in file.read_bytes().splitlines())
        seconds += sum(profiled for profiled, _ in times)
    return row, samples / seconds


def slowdown(rows: list[Row]) -> float:
    """Medians, since a collection of old space may fall in one VM's round and not the other's."""
    return math.expm1(statistics.mean(statistics.median(side) for row in rows for side in row))


def print_row(name: str, rows: list[Row], rest: str = "") -> None:
    error = statistics.stdev(
        slowdown([[random.choices(side, k=len(side)) for side in row] for row in rows])
        for _ in range(RESAMPLINGS))
    print(f"{name:16}{slowdown(rows):10.1%}{error:16.1%}{rest}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev sampling-cost", description=__doc__)
    add = parser.add_argument
    add("image", type=Path)
    add("--table", type=Path, default=ROOT / "bench/pharo/applications.tsv")
    add("--rounds", type=positive, default=8, help="for which each VM is profiled")
    add("--vm", help="measure this Fresnel, and build none")
    options = parser.parse_args()
    if not ON_LINUX:
        parser.error("only Linux can keep a thread to one core")
    if not options.image.is_file():
        parser.error(f"no such image: {options.image}")
    table = read_table(options.table)

    fresnel = find_program(options.vm) if options.vm else str(build("native"))
    script = Path(__file__).with_name("run_rounds.st").read_text()
    print(f"{'':16}{'slowdown':>10}{'standard error':>16}{'samples a second':>18}", flush=True)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        images = [copy_image(options.image.resolve(), Path(scratch, side)) for side in "ab"]
        for name, expression in table.items():
            vms = [smalltalk_process([fresnel, *VM_OPTIONS], image, script) for image in images]
            try:
                row, rate = measure(vms, expression, options.rounds, Path(scratch, "all.folded"))
            finally:
                for vm in vms:
                    vm.child.kill()
                    vm.child.wait()
            rows.append(row)
            print_row(name, [row], f"{rate:18.0f}")
    print_row("geometric mean", rows)


if __name__ == "__main__":
    main()
