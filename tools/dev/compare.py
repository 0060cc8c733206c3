"""Benchmarks the builds, and writes their results and two reports to out/compare.

The builds that run on this machine are timed. The JIT builds and the interpreter are also run
under qemu, where only instruction counts and code sizes mean anything.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import EMULATED_JITS, HOST, ON_LINUX, ROOT, build, copy_image, emulator

OUT = ROOT / "out/compare"
WARM_UP, COUNTED = 10, 5  # runs of the small size
LOAD_BENCHMARKS = """
    (TonelReader on: '{}' asFileReference fileName: 'Benchmarks') version load"""


def run(*command: str | Path) -> None:
    if subprocess.run(command).returncode:
        sys.exit(1)


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.exit(f"{done.stdout}dev: {command[0]} failed")
    return done.stdout


def report(vm: Path, name: str, results: list[Path]) -> None:
    run(vm, "compare", f"--html={OUT}/{name}.html", f"--svg={OUT}/{name}.svg", *results)


def time_builds(options: argparse.Namespace, vms: dict[str, Path], scratch: Path) -> None:
    common = [f"--repeats={options.repeats}", *options.names]
    if options.image:
        image = copy_image(options.image.resolve(), scratch)
        load = LOAD_BENCHMARKS.format(str(ROOT / "bench").replace("'", "''"))
        output_of(vms["native"], f"--workingDirectory={scratch}", image, "eval", "--save", load)
        common.append(f"--image={image}")
    other = [f"--vm={options.against}"] if options.against else []
    files = {config: OUT / f"{config}.json" for config in ("interp", "native")}
    tiers = ["--tier=baseline", "--tier=optimizing"]
    for config in files:
        extra = other + tiers if config == "native" else []
        print(f"Timing the {config} build", flush=True)
        command = [str(vms[config]), "bench", f"--json={files[config]}", *extra, *common]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            sys.exit(1)
    report(vms["native"], "times", list(files.values())[::-1 if other else 1])


def build_counter(scratch: Path) -> Path:
    version = re.search(r"version (\d+)", output_of(*emulator("native"), "--version"))
    api = {9: 2, 10: 4}.get(int(version[1]) if version else 0, 1)
    plugin = scratch / "icount.so"
    run("cc", "-O2", "-shared", "-fPIC", f"-DPLUGIN_API={api}", ROOT / "tools/icount/icount.c",
        "-o", plugin)
    return plugin


def count(command: list[str], name: str) -> dict[str, object]:
    """Start-up and warm-up cancel out in the difference between two runs."""
    def figures(runs: int) -> tuple[int, int]:
        said = output_of(*command, "--stats", "--stress=in-line", "eval",
                         f"{runs} timesRepeat: [ (Benchmark named: '{name}') new runSmall ]")
        code = re.search(r"(\d+) bytes of machine code", said)
        return int(said.split("instructions executed:")[1]), int(code[1]) if code else 0

    before, _ = figures(WARM_UP)
    after, code_bytes = figures(WARM_UP + COUNTED)
    return {"name": name, "samples": [(after - before) / COUNTED], "code_bytes": code_bytes}


def count_builds(names: list[str], vms: dict[str, Path], scratch: Path) -> None:
    plugin = build_counter(scratch)
    labels = {"interp": f"{HOST} interpreter", "native": f"{HOST} JIT"}
    files = []
    for config, vm in vms.items():
        print(f"Counting the instructions of the {config} build", flush=True)
        qemu = emulator(config)
        command = [*qemu, "-plugin", str(plugin), str(vm)]
        with ThreadPoolExecutor(2) as pool:
            benchmarks = list(pool.map(lambda name: count(command, name), names))
        series = {"label": labels.get(config, f"{config} JIT"), "benchmarks": benchmarks,
                  "vm": output_of(*qemu, vm, "--version").splitlines()[0],
                  "machine": output_of(qemu[0], "--version").splitlines()[0]}
        files.append(OUT / f"{config}-instructions.json")
        files[-1].write_text(json.dumps({"format": "fresnel-bench-1", "unit": "instructions",
                                         "size": "small", "series": [series]}, indent=2))
    report(vms["native"], "instructions", files)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev compare", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these benchmarks")
    parser.add_argument("--image", type=Path, help="time them in a copy of this Pharo image")
    parser.add_argument("--against", metavar="VM", help="and on this VM too")
    parser.add_argument("--repeats", type=int, default=5, help="processes for each time")
    parser.add_argument("--only", choices=["times", "instructions"])
    options = parser.parse_args()
    if options.against and not options.image:
        parser.error("--against needs --image")
    if options.image and not options.image.is_file():
        parser.error(f"no such image: {options.image}")

    counts = ON_LINUX and options.only != "times"
    configs = ["interp", "native"] + (EMULATED_JITS if counts else [])
    vms = {config: build(config) for config in configs}
    OUT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "instructions":
            time_builds(options, vms, Path(scratch))
        if counts:
            names = options.names or output_of(vms["native"], "bench", "--list").split()
            count_builds(names, vms, Path(scratch))


if __name__ == "__main__":
    main()
