"""Where things are, and how each build of the VM is made and started."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ["FRESNEL_CACHE"])  # ./dev sets it
HOST = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
ON_LINUX = platform.system() == "Linux"

_CROSS = {
    "arm64": ("qemu-aarch64", "aarch64-linux-gnu"),
    "ppc64le": ("qemu-ppc64le", "powerpc64le-linux-gnu"),
    "riscv64": ("qemu-riscv64", "riscv64-linux-gnu"),
}

# The builds that have compilers and are run under qemu.
EMULATED_JITS = [config for config in ("arm64", "riscv64") if ON_LINUX and config != HOST]


def is_foreign(config: str) -> bool:
    return config in _CROSS and config != HOST


def emulator(config: str) -> list[str]:
    """The command that emulates a build's CPU, even if that is the host's."""
    if is_foreign(config):
        qemu, triple = _CROSS[config]
        return [qemu, "-L", str(CACHE / "sysroots" / triple)]
    return [f"qemu-{platform.machine()}"]


def build(config: str) -> Path:
    if subprocess.run([ROOT / "dev", "build", f"--config={config}"]).returncode:
        raise SystemExit(1)
    return ROOT / "out" / config / "fresnel"


def launcher(config: str, binary: Path) -> list[str]:
    return (emulator(config) if is_foreign(config) else []) + [str(binary)]


def find_tool(name: str) -> str | None:
    """Prefers what ./dev installed to what else is on PATH."""
    return shutil.which(name, path=f"{CACHE}/conda/{name}/bin:/usr/bin:{os.environ['PATH']}")


def find_program(name: str) -> str:
    return os.path.abspath(shutil.which(name) or sys.exit(f"dev: cannot run {name}"))


def source_files() -> list[Path]:
    """Relative to ROOT; what is not yet committed counts too."""
    listing = subprocess.run(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
        cwd=ROOT, capture_output=True, text=True)
    names = [Path(name) for name in listing.stdout.split("\0") if name]
    if not names:  # an unpacked archive
        tops = [top for top in ROOT.iterdir() if not top.is_symlink() and top.name != "out"]
        names = [path.relative_to(ROOT) for top in tops for path in [top, *top.rglob("*")]]
    return sorted(name for name in names if (ROOT / name).is_file())


def copy_image(image: Path, folder: Path) -> Path:
    """Copies what an image writes to, and links its sources."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in image, image.with_suffix(".changes"):
        if part.exists():
            shutil.copyfile(part, folder / part.name)
    for name in [*image.parent.glob("*.sources"), *image.parent.glob("pharo.version")]:
        (folder / name.name).symlink_to(name.resolve())
    return folder / image.name
