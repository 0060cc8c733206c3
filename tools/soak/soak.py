#!/usr/bin/env python3
"""Loads an HTTP server on loopback for a long time, and checks that it stays whole.

COMMAND must start a server that prints "http://127.0.0.1:PORT" and answers /small, /bytes and
/bytes/N. Each round sends requests with ab, with and without keep-alive, while other connections
are opened, dropped and reset. It passes if no request fails, and if after the warm-up the server's
memory and descriptors stay flat.

    tools/soak/soak.py --minutes 30 --requests 5000000 -- fresnel serve 0
"""

import argparse
import os
import re
import resource
import select
import socket
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

HOST = "127.0.0.1"
REQUEST = b"GET /bytes/60000 HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
PATIENCE_SECONDS = 120
WARM_UP_SHARE = 0.25
MEMORY_GROWTH = 1.15
MEMORY_SLACK_MEGABYTES = 16


class Failure(Exception):
    """What the server did wrong."""


@dataclass(frozen=True)
class Sample:
    """The server after a round."""

    seconds: float
    requests: int
    megabytes: float
    descriptors: int

    def __str__(self) -> str:
        return (
            f"{self.seconds:6.0f} s {self.requests:9} requests "
            f"{self.megabytes:6.1f} MB {self.descriptors:4} descriptors"
        )


def wait_for_port(server: "subprocess.Popen[bytes]", log_path: str) -> int:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with open(log_path, "rb") as log:
            found = re.search(rb"http://127\.0\.0\.1:(\d+)\s", log.read())
        if found:
            return int(found[1])
        time.sleep(0.05)
    raise Failure("it did not announce a port")


def misbehave(port: int) -> None:
    """Leaves at each stage of a request, politely and with a reset."""
    for text in (b"", REQUEST[:20], REQUEST):
        for resets in (False, True):
            with socket.create_connection((HOST, port), PATIENCE_SECONDS) as client:
                client.sendall(text)
                if resets:
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def check_ab_report(report: str, path: str, count: int) -> None:
    is_clean = re.search(rf"Complete requests: +{count}\nFailed requests: +0\n", report)
    if not is_clean or "Non-2xx" in report:
        raise Failure(f"requests for {path} failed:\n{report}")


def run_ab(port: int, path: str, count: int, keeps_alive: bool) -> None:
    command = ["ab", "-q", "-s", str(PATIENCE_SECONDS), "-n", str(count), "-c", str(min(8, count))]
    command += ["-k"] if keeps_alive else []
    command += [f"http://{HOST}:{port}{path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as ab:
        assert ab.stdout is not None
        misbehave(port)
        while not select.select([ab.stdout], [], [], 0.25)[0]:
            misbehave(port)
        report = ab.stdout.read().decode(errors="replace")
    check_ab_report(report, path, count)


def run_round(port: int, batch: int) -> int:
    """Answers the number of requests."""
    for path in ("/small", "/bytes", "/bytes/1024"):
        run_ab(port, path, batch, True)
    connections = max(1, batch // 20)
    run_ab(port, "/small", connections, False)
    return 3 * batch + connections


def count_descriptors(pid: int) -> int:
    if os.path.isdir("/proc/self/fd"):
        return len(os.listdir(f"/proc/{pid}/fd"))
    return len(re.findall(rb"^f\d", subprocess.check_output(["lsof", "-Ff", "-p", str(pid)]), re.M))


def settled_descriptors(pid: int, expected: int) -> int:
    """The server may still be closing the last connections."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while count_descriptors(pid) > expected and time.monotonic() < deadline:
        time.sleep(0.02)
    return count_descriptors(pid)


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def check_memory(samples: list[Sample]) -> None:
    """Compares peaks, since a heap grows and shrinks between collections."""
    steady = samples[int(len(samples) * WARM_UP_SHARE):]
    half = (len(steady) + 1) // 2
    early = max(sample.megabytes for sample in steady[:half])
    late = max(sample.megabytes for sample in steady[-half:])
    print(f"peak memory after the warm-up: {early:.1f} MB, then {late:.1f} MB")
    if late > early * MEMORY_GROWTH + MEMORY_SLACK_MEGABYTES:
        raise Failure("its memory grows")


def soak(pid: int, port: int, options: argparse.Namespace) -> None:
    # A few are opened at first need.
    allowed_descriptors = count_descriptors(pid) + 4
    start = time.monotonic()
    samples: list[Sample] = []
    requests = 0
    next_report = 0.0
    while not samples or samples[-1].seconds < options.minutes * 60 or requests < options.requests:
        requests += run_round(port, options.batch)
        descriptors = settled_descriptors(pid, allowed_descriptors)
        sample = Sample(time.monotonic() - start, requests, resident_megabytes(pid), descriptors)
        samples.append(sample)
        if descriptors > allowed_descriptors:
            raise Failure(f"it keeps descriptors open: {sample}")
        if sample.seconds >= next_report:
            print(sample, flush=True)
            next_report += 60
        if options.spread:
            due = options.minutes * 60 * min(1, requests / max(1, options.requests))
            time.sleep(max(0, start + due - time.monotonic()))
    print(samples[-1])
    if not options.any_memory:
        check_memory(samples)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--minutes", type=float, default=30, help="run at least this long")
    parser.add_argument("--requests", type=int, default=5_000_000, help="and at least this many")
    parser.add_argument("--spread", action="store_true", help="rest, so as to make no more")
    parser.add_argument("--batch", type=int, default=20_000, help="requests in one run of ab")
    parser.add_argument("--megabytes", type=int, default=1024, help="the server's address space")
    parser.add_argument(
        "--any-memory",
        action="store_true",
        help="neither limit nor judge memory: for emulators and sanitisers",
    )
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    return parser.parse_args()


def main() -> int:
    options = parse_options()

    def limit_memory() -> None:
        if not options.any_memory and sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (options.megabytes << 20,) * 2)

    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen(options.command, stdout=log, stderr=log, preexec_fn=limit_memory)
        try:
            soak(server.pid, wait_for_port(server, log.name), options)
        except (Failure, OSError, subprocess.CalledProcessError) as failure:
            with open(log.name, errors="replace") as output:
                print(f"The server failed: {failure}\n{output.read()[-4000:]}", file=sys.stderr)
            return 1
        finally:
            server.kill()
            server.wait()
    print("The server held.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
