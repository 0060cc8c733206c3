"""Runs the test packages of a Pharo image, and compares their outcomes with another VM's.

Each package runs on a fresh copy of the image. After a test that crashes or hangs the VM, the rest
go on in a new one. The status is 1 if a test that passes on the other VM does not pass here or,
with no other VM, if any test goes wrong.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import CACHE, build, copy_image, find_program, is_foreign, launcher

HERE = Path(__file__).parent
GOOD = ("passed", "skipped")
ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net",
                 "sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "sh"]

Outcomes = dict[str, str]  # by "Class>>selector"
interrupted = threading.Event()


@dataclass
class Run:
    report: list[list[str]]
    ending: str  # what became of the VM, if the report is not complete
    output: str


@dataclass
class Vm:
    command: list[str]
    image: Path
    time_limit: int
    logs: Path | None = None

    def run(self, script: str, job: list[str]) -> Run:
        with tempfile.TemporaryDirectory(prefix="check-pharo.") as scratch:
            folder = Path(scratch)
            image = copy_image(self.image, folder)
            (folder / "job").write_text("\n".join(job))
            report, output = folder / "report", folder / "output"
            report.touch()
            with output.open("wb") as sink:
                process = subprocess.Popen(
                    [*self.command, "--headless", str(image), "--no-default-preferences", "eval",
                     (HERE / script).read_text()],
                    cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink,
                    start_new_session=True)
                ending = self.supervise(process, report)
            lines = report.read_text(errors="replace").splitlines() if report.exists() else []
            return Run([line.split("\t") for line in lines], ending,
                       output.read_text(errors="replace")[-20000:])

    def supervise(self, process: "subprocess.Popen[bytes]", report: Path) -> str:
        """Waits while the report grows, then ends whatever the tests left running."""
        size, last_progress = 0, time.monotonic()
        while process.poll() is None and not interrupted.wait(0.05):
            if report.exists() and report.stat().st_size != size:
                size, last_progress = report.stat().st_size, time.monotonic()
            elif time.monotonic() - last_progress > 2 * self.time_limit:
                break
        status = process.poll()
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        process.wait()
        return "hung" if status is None else "crashed" if status < 0 else "quit"

    def list_packages(self) -> dict[str, list[str]]:
        run = self.run("list_tests.st", [])
        if not run.report:
            sys.exit(f"{run.output}dev: cannot list the tests of {self.image}")
        packages: dict[str, list[str]] = {}
        for package, name in sorted(run.report):
            packages.setdefault(package, []).append(name)
        return packages

    def run_classes(self, classes: list[str]) -> Outcomes:
        outcomes: Outcomes = {}
        skip = 0
        while classes and not interrupted.is_set():
            run = self.run("run_tests.st", [str(self.time_limit), str(skip), *classes])
            current, test = classes[0], ""
            for step, *fields in run.report:
                if step == "done":
                    return outcomes
                if step == "class":
                    current = fields[0]
                elif step == "test":
                    skip, test = int(fields[0]), f"{current}>>{fields[1]}"
                elif step == "outcome":
                    outcomes[test], test = fields[0], ""
            classes = classes[classes.index(current):]
            if not test:  # building the suite, or resetting its resources
                classes, skip, test = classes[1:], 0, f"{current}>>(suite)"
            outcomes[test] = run.ending
            if self.logs:
                self.logs.mkdir(parents=True, exist_ok=True)
                (self.logs / (re.sub(r"\W+", "-", test) + ".log")).write_text(run.output)
        return outcomes


def run_remembered(vm: Vm, identity: str, classes: list[str], fresh: bool) -> Outcomes:
    key = hashlib.sha256(repr((identity, classes)).encode()).hexdigest()
    record = CACHE / "check-pharo" / f"{key}.json"
    if record.exists() and not fresh:
        return dict(json.loads(record.read_text()))
    outcomes = vm.run_classes(classes)
    if not interrupted.is_set():
        record.parent.mkdir(parents=True, exist_ok=True)
        draft = record.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(outcomes))
        draft.replace(record)
    return outcomes


def tally(outcomes: Outcomes) -> str:
    counts = Counter(outcomes.values())
    return ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "no tests"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev check-pharo", description=__doc__)
    add = parser.add_argument
    add("image", type=Path, help="it is never changed")
    add("--against", metavar="VM", help="another VM; its outcomes are remembered between runs")
    add("--fresh", action="store_true", help="run the other VM again")
    add("--only", metavar="REGEX", default="", help="only the packages that match")
    add("--skip", metavar="REGEX", help="not the packages that match")
    add("--classes", metavar="REGEX", default="", help="only the test classes that match")
    add("--list", action="store_true", help="print the chosen packages and stop")
    add("--config", default="native", help="the build to check")
    add("--vm", help="check this VM, and build none")
    add("--options", default="", help="for the VM checked, as in --options=--tier=baseline")
    add("--jobs", type=int, default=1, help="packages at a time")
    add("--time-limit", type=int, metavar="SECONDS",
        help="for a test (30, or 300 under qemu); twice that counts as a hang")
    add("--logs", type=Path, metavar="FOLDER", help="keep the output of each crash and hang")
    add("--json", type=Path, metavar="FILE", help="write every outcome")
    add("--network", action="store_true", help="let the tests reach more than loopback")
    return parser.parse_args()


def isolation() -> list[str]:
    if not shutil.which("unshare") or subprocess.run([*ONLY_LOOPBACK, "true"]).returncode:
        sys.exit("dev: cannot make a network namespace; --network runs the tests without one")
    return ONLY_LOOPBACK


def summarise(ours: Outcomes, theirs: Outcomes | None) -> bool:
    """Prints the totals, and answers whether all is well."""
    print(f"\nThis VM: {tally(ours)}")
    if theirs is None:
        return all(outcome in GOOD for outcome in ours.values())
    expected = [test for test in theirs if theirs[test] == "passed"]
    kept = sum(ours.get(test) == "passed" for test in expected)
    print(f"The other VM: {tally(theirs)}")
    print(f"{kept} of the {len(expected)} tests that pass there pass here.")
    return kept == len(expected)


def main() -> int:
    options = parse_arguments()
    if not options.image.is_file():
        sys.exit(f"dev: no such image: {options.image}")
    image = options.image.resolve()
    prefix = [] if options.network else isolation()
    command = ([find_program(options.vm)] if options.vm
               else launcher(options.config, build(options.config)))
    limit = options.time_limit or (300 if is_foreign(options.config) else 30)
    vm = Vm(prefix + command + shlex.split(options.options), image, limit, options.logs)
    other, identity = None, ""
    if options.against:
        program = find_program(options.against)
        other = Vm(prefix + [program], image, options.time_limit or 30)
        parts = [image, Path(program), HERE / "run_tests.st"]
        identity = repr((other.command, other.time_limit,
                         [hashlib.sha256(part.read_bytes()).digest() for part in parts]))

    packages = {
        package: chosen for package, classes in vm.list_packages().items()
        if re.search(options.only, package)
        and not (options.skip and re.search(options.skip, package))
        and (chosen := [name for name in classes if re.search(options.classes, name)])}
    if not packages:
        sys.exit("dev: no test package matches")
    if options.list:
        print("\n".join(packages))
        return 0

    def check(classes: list[str]) -> tuple[Outcomes, Outcomes]:
        expected = run_remembered(other, identity, classes, options.fresh) if other else {}
        return vm.run_classes(classes), expected

    ours: Outcomes = {}
    theirs: Outcomes = {}
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, lambda number, frame: interrupted.set())
    with ThreadPoolExecutor(max(options.jobs, 1)) as pool:
        for package, (here, there) in zip(packages, pool.map(check, packages.values())):
            if interrupted.is_set():
                return 130
            print(f"{package}: {tally(here)}")
            for test in sorted(here.keys() | there.keys()):
                if other and here.get(test) != there.get(test):
                    print(f"  {test}: {here.get(test, 'not run')} here, "
                          f"{there.get(test, 'not run')} there")
                elif not other and here[test] not in GOOD:
                    print(f"  {test}: {here[test]}")
            sys.stdout.flush()
            ours |= here
            theirs |= there
    if options.json:
        options.json.write_text(json.dumps({"this": ours, "other": theirs}, indent=1))
    return not summarise(ours, theirs if other else None)


if __name__ == "__main__":
    sys.exit(main())
