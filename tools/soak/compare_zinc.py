#!/usr/bin/env python3
"""Measures a Zinc server on two VMs in turn, on loopback. Linux only.

Each run starts a server, watches it idle, sends it `ab -k -n 1024 -c 8` on three paths, and then a
long load. Figures are medians; a ratio is the median of the pairs' ratios, VM over OTHER_VM.

    tools/soak/compare_zinc.py Pharo.image out/native/fresnel path/to/pharo
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from soak import HOST, Failure, check_ab_report, wait_for_port

START_SCRIPT = Path(__file__).with_name("zinc.st")
FRESH_REQUESTS = 1024
SETTLING_SECONDS = 2
ATTEMPTS_PER_PAIR = 3
EXIT_SECONDS = 2

Figures = dict[str, float]


def usage(pid: int) -> tuple[float, int]:
    """Seconds of CPU time, and how often it was given a CPU, over all threads."""
    rows = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(row[0]) for row in rows) / 1e9, sum(int(row[2]) for row in rows)


def cpu_ticks() -> tuple[int, int]:
    """Of the whole machine: those that a hypervisor gave to others, and those that were wanted."""
    user, nice, system, _, _, hard, soft, stolen = map(
        int, Path("/proc/stat").read_text().split()[1:9])
    return stolen, user + nice + system + hard + soft + stolen


def watch_idle(pid: int, seconds: float) -> Figures:
    time.sleep(SETTLING_SECONDS)
    cpu_before, wake_ups_before = usage(pid)
    time.sleep(seconds)
    cpu, wake_ups = usage(pid)
    return {
        "idle: CPU %": 100 * (cpu - cpu_before) / seconds,
        "idle: wake-ups/s": (wake_ups - wake_ups_before) / seconds,
    }


def load(pid: int, port: int, path: str, count: int) -> Figures:
    cpu_before = usage(pid)[0]
    with tempfile.NamedTemporaryFile("r") as percentiles:
        command = ["ab", "-q", "-k", "-n", str(count), "-c", "8", "-e", percentiles.name,
                   f"http://{HOST}:{port}{path}"]
        report = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, check=False).stdout
        check_ab_report(report, path, count)
        milliseconds = dict(line.split(",") for line in percentiles)
    name = f"{count} x {path}"
    return {
        f"{name}: requests/s": float(re.findall(r"Requests per second: +([\d.]+)", report)[0]),
        f"{name}: 99th percentile, ms": float(milliseconds["99"]),
        f"{name}: server CPU per request, us": (usage(pid)[0] - cpu_before) * 1e6 / count,
    }


def measure(vm: str, options: argparse.Namespace, cache: str) -> Figures:
    script = f"[ {options.prepare} ] value. [ {START_SCRIPT.read_text()} ] value"
    command = [*shlex.split(vm), "--headless", options.image, "--no-default-preferences",
               "eval", "--no-quit", script]
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                  env={**os.environ, "CACHE_DIRECTORY": cache})
        try:
            port = wait_for_port(server, log.name)
            figures = watch_idle(server.pid, options.idle_seconds)
            for path in ("/small", "/bytes", "/bytes/1024"):
                figures |= load(server.pid, port, path, FRESH_REQUESTS)
            return figures | load(server.pid, port, "/small", options.requests)
        except Failure as failure:
            output = Path(log.name).read_text(errors="replace")
            raise Failure(f"{vm}: {failure}\n{output[-4000:]}") from failure
        finally:
            server.terminate()  # Fresnel then writes its warm-up file.
            with suppress(subprocess.TimeoutExpired):
                server.wait(EXIT_SECONDS)
            server.kill()
            server.wait()


def measure_pairs(options: argparse.Namespace, cache: str) -> list[tuple[Figures, Figures]]:
    print(f"With {'a' if options.warm_up else 'no'} warm-up file", flush=True)
    if options.warm_up:
        measure(options.vm, options, cache)
    pairs: list[tuple[Figures, Figures]] = []
    for _ in range(ATTEMPTS_PER_PAIR * options.pairs):
        stolen_before, wanted_before = cpu_ticks()
        pair = (measure(options.vm, options, cache),
                measure(options.other_vm, options, os.devnull))
        stolen, wanted = cpu_ticks()
        share = 100 * (stolen - stolen_before) / max(wanted - wanted_before, 1)
        is_kept = share <= options.most_stolen
        print(f"A pair with {share:.0f}% of the CPU time stolen{'' if is_kept else ' is left out'}",
              flush=True)
        if is_kept:
            pairs.append(pair)
        if len(pairs) == options.pairs:
            return pairs
    raise OSError(f"only {len(pairs)} pairs were within --most-stolen")


def print_table(pairs: list[tuple[Figures, Figures]]) -> None:
    print(f"{'':48} {'VM':>10} {'other VM':>10} {'ratio':>7}  range")
    for name in pairs[0][0]:
        ours, theirs = ([pair[side][name] for pair in pairs] for side in (0, 1))
        ratios = [one / other if other else float("nan") for one, other in zip(ours, theirs)]
        print(f"{name:48} {median(ours):10.2f} {median(theirs):10.2f} {median(ratios):7.2f}"
              f"  {min(ratios):.2f}-{max(ratios):.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("image", metavar="IMAGE", help="a Pharo image, which is not saved")
    parser.add_argument("vm", metavar="VM", help="a command, perhaps with options")
    parser.add_argument("other_vm", metavar="OTHER_VM")
    parser.add_argument("--prepare", metavar="EXPRESSION", default="",
                        help="evaluated first, as in 'WorldState serverMode: true'")
    parser.add_argument("--warm-up", action="store_true",
                        help="give VM a warm-up file, from one run that is not counted")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--most-stolen", type=float, default=100, metavar="PERCENT",
                        help="repeat a pair in which a hypervisor took more of the CPU time")
    parser.add_argument("--requests", type=int, default=50_000, help="in the long load")
    parser.add_argument("--idle-seconds", type=float, default=5)
    options = parser.parse_args()
    if options.pairs < 1 or options.requests < 8 or options.idle_seconds <= 0:
        parser.error("give at least one pair, eight requests and some idle time")
    try:
        with tempfile.TemporaryDirectory() as cache:
            print_table(measure_pairs(options, cache if options.warm_up else os.devnull))
    except (Failure, OSError) as failure:
        print(f"The comparison failed: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
