"""Runs the conformance suite and the threaded tests on whole ARM64 machines, from the .deb."""

import shutil
import time
from pathlib import Path
from xml.etree import ElementTree

import bazel
from builds import ROOT, build
from machine import HARDENED, NEOVERSE, Failure, Machine, Model, new_machine
from outcome import Outcome, verdict

# The variants for other page sizes need qemu's user mode.
TESTS = ("(tests(//tests/matrix/...) + attr(tags, threads, tests(//tests/...)))"
         " - attr(tags, 'emulated|full', //tests/...)")
# `env` stands where an emulator would, so that each test takes its dose for a slow machine.
RUNNER = "cd /tests; FRESNEL=/usr/bin/fresnel RUN=env"


def _list_tests() -> dict[str, str]:
    """Each test's label, and its arguments."""
    good, output = bazel.run("query", "--output=xml", "--noshow_progress", TESTS)
    if not good:
        raise SystemExit(output)
    rules = ElementTree.fromstring(output[output.index("<query"):output.index("</query>") + 8])
    return {rule.attrib["name"]: " ".join(word.attrib["value"]
                                          for word in rule.findall("list[@name='args']/string"))
            for rule in rules}


def _program(label: str) -> str:
    return label[2:].replace(":", "/")


def _copy_tests(config: str, labels: list[str], folder: Path) -> None:
    good, output = bazel.run("build", f"--config={config}", "--noshow_progress", *labels)
    if not good:
        raise SystemExit(output)
    for label in labels:
        shutil.copytree(ROOT / f"bazel-bin/{_program(label)}.runfiles/fresnel", folder,
                        dirs_exist_ok=True, copy_function=_copy_once)


def _copy_once(source: str, target: str) -> None:
    if not Path(target).exists() and not target.endswith("vm/cli/fresnel"):
        shutil.copy(source, target)


def _expect_protection(machine: Machine) -> None:
    """The kernel guards a program's pages only if all of it was built for that."""
    machine.run("""
        grep -w paca /proc/cpuinfo | grep -w bti;
        fresnel eval "Stdio stdout showCr: 'ready'. (Delay forSeconds: 1000) wait" >out &
        trap "kill $!" EXIT; until grep -qs ready out; do kill -0 $!; sleep 1; done;
        awk '/r-xp.*fresnel$/ { own = 1 } own && /^VmFlags/ { print; own = 0 }' /proc/$!/smaps |
          grep -w bt""")


def _run_on(model: Model, tests: dict[str, str]) -> list[Outcome]:
    with new_machine(model, build(model.config)) as machine:
        _copy_tests(model.config, list(tests), machine.root / "tests")
        machine.boot()
        machine.install()
        outcomes = [verdict("the .deb installs", model.name, "dpkg", True)]
        if model is HARDENED:
            _expect_protection(machine)
            outcomes.append(verdict("BTI is enforced", model.name, "BTI", True))
        for label, arguments in tests.items():
            start = time.monotonic()
            try:
                good, log = True, machine.run(f"{RUNNER} {_program(label)} {arguments}")
            except Failure as failure:
                good, log = False, str(failure)
            outcomes.append(bazel.outcome_of(label, model.name, good, log))
            outcomes[-1].seconds = time.monotonic() - start
        return outcomes


def test_on_machines() -> list[Outcome]:
    tests = _list_tests()
    outcomes = []
    for model in NEOVERSE, HARDENED:
        try:
            outcomes += _run_on(model, tests)
        except Failure as failure:
            outcomes.append(verdict("the machine", model.name, "the machine", False, str(failure)))
    return outcomes
