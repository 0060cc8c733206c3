"""Checks that Fresnel builds, and as far as it can be seen runs, where it is not developed."""

import platform
import plistlib
import subprocess
import tarfile
import tempfile
from pathlib import Path

import bazel
from builds import CACHE, ROOT, find_tool
from outcome import Outcome, skipped, verdict

UNOPTIMISED = "--per_file_copt=.*@-O0,-g0"
# The conformance suite in each tier, and the tests of what C libraries differ in.
ON_MUSL = [
    "//tests/matrix:interpreter", "//tests/matrix:compile-thread", "//tests/matrix:compile-at-once",
    "//tests/system/cli:crash_test", "//tests/system/ffi:ffi_test",
    "//tests/system/plugins:full_stream_test", "//tests/system/plugins:processes_test",
]


def _has_app(config: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        made = subprocess.run([ROOT / "tools/package/package.sh", "package",
                               ROOT / "bazel-bin/vm/cli/fresnel", config, folder],
                              stdout=subprocess.PIPE, text=True)
        if made.returncode:
            return False
        with tarfile.open(made.stdout.strip()) as archive:
            def read(name: str) -> bytes:
                file = archive.extractfile(f"{archive.getnames()[0]}/Pharo.app/Contents/{name}")
                return file.read() if file else b""
            program = plistlib.loads(read("Info.plist"))["CFBundleExecutable"]
            return read(f"MacOS/{program}").startswith(bytes.fromhex("cffaedfe"))


def compile_for_macos() -> list[Outcome]:
    """The tests are built for one of the two CPUs, as they do not differ by CPU."""
    outcomes = []
    tests = ["--build_tests_only", "--test_tag_filters=-linux", "//tests/..."]
    for cpu, targets in ("arm64", tests), ("x86_64", ["//:fresnel"]):
        row, config = f"links for macOS on {cpu}", f"macos_{cpu}"
        if not find_tool("zig"):
            outcomes.append(skipped(row, "", row, "zig"))
            continue
        good, output = bazel.run("build", f"--config={config}", UNOPTIMISED, "--noshow_progress",
                                 "--copt=-fno-sanitize=undefined", bazel.share_work(), *targets)
        outcomes.append(verdict(row, "", row, good, output))
        if good:
            outcomes.append(verdict(row, "", f"Pharo.app for {cpu}", _has_app(config)))
    return outcomes


def test_on_musl(full: bool) -> list[Outcome]:
    """`env` stands where an emulator would, so that the unoptimised VM gets a slow build's dose."""
    quick = ["--per_file_copt=.*@-Og,-g0", "--test_env=RUN=env"]
    return bazel.test("musl", f"--config=musl_{platform.machine()}",
                      "--test_tag_filters=-emulated", *ON_MUSL,
                      *(["//tests/matrix/..."] if full else quick))


def _compiler_in(prefix: Path) -> Path:
    return [*prefix.glob("bin/clang"), *prefix.glob("bin/*-linux-gnu-gcc")][0]


def try_newer_compilers() -> list[Outcome]:
    """As distributions build: position-independent. Here, unlike there, a warning is an error."""
    outcomes = []
    for prefix in sorted((CACHE / "compilers").iterdir()):
        # conda-forge's compilers would use a C library of their own.
        multiarch = f"{platform.machine()}-linux-gnu"
        script = prefix / f"system-{prefix.name}"
        script.write_text(f'#!/bin/sh\nexec "{_compiler_in(prefix)}" --sysroot=/ '
                          f'-idirafter /usr/include/{multiarch} -B/usr/lib/{multiarch} '
                          f'-L/usr/lib/{multiarch} -Wno-unused-command-line-argument "$@"\n')
        script.chmod(0o755)
        outcomes += bazel.test(prefix.name, f"--repo_env=CC={script}", "--force_pic",
                               f"--platform_suffix={prefix.name}", "--per_file_copt=.*@-Werror,-g0",
                               "//tests/matrix:interpreter", "//tests/matrix:optimizing")
    return outcomes
