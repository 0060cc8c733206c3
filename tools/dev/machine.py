"""A whole ARM64 machine under qemu: Debian's kernel and systemd, two cores, 1 GB and no network."""

import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from builds import CACHE


@dataclass(frozen=True)
class Model:
    name: str
    cpu: str
    release: str  # of Debian
    config: str  # of the VM


# Debian 11 has the glibc, libffi and OpenSSL of Ubuntu 20.04. Debian 13 is the first with BTI.
NEOVERSE = Model("n1", "neoverse-n1", "bullseye", "portable_aarch64")
# qemu's own cipher for pointers is many times quicker than the architecture's.
HARDENED = Model("pac+bti", "max,pauth-impdef=on,sve=off", "trixie", "hardened")

# Runs each line that comes down the serial port, and then tells its status.
_CONSOLE = """
stty -echo -opost; echo '@@ status 0'
while read -r line; do bash -euo pipefail -c "$line" </dev/null 2>&1 | cat
  echo "@@ status ${PIPESTATUS[0]}"
done
"""
_FILES = {
    "etc/console.sh": _CONSOLE,
    "etc/systemd/system/console.service":
        "[Service]\nExecStart=/bin/bash /etc/console.sh\nEnvironment=HOME=/root LANG=C.UTF-8\n"
        "WorkingDirectory=/root\nStandardInput=tty\nTTYPath=/dev/ttyAMA0\nOOMPolicy=continue\n"
        "IgnoreSIGPIPE=no\n",
    "etc/hosts": "127.0.0.1 localhost\n",
    "etc/hostname": "localhost\n",
    "etc/machine-id": "f" * 32 + "\n",
}
_BOOT = ("root=/dev/nvme0n1 rw rootwait console=ttyAMA0 quiet loglevel=1 panic=-1 "
         "systemd.unit=console.service systemd.mask=systemd-udev-trigger.service")


class Failure(Exception):
    """What went wrong on the machine."""


class Machine:
    def __init__(self, model: Model, folder: Path) -> None:
        self.model = model
        self.root = folder / "root"  # what is here at the first boot becomes the disk
        self._disk = folder / "disk"
        self._qemu: subprocess.Popen[bytes] | None = None
        subprocess.run(["cp", "-al", CACHE / "machines" / model.release, self.root], check=True)
        self._configure()

    def _configure(self) -> None:
        """Stands in for the packages' own scripts, which would take minutes under emulation."""
        for name, text in _FILES.items():
            self.write(name, text)
        for name in "passwd", "group":
            self.write(f"etc/{name}",
                       (self.root / f"usr/share/base-passwd/{name}.master").read_text())
        status = (self.root / "status").read_text()
        self.write("var/lib/dpkg/status", status)
        for package in re.findall(r"^Package: (.*)", status, re.MULTILINE):
            self.write(f"var/lib/dpkg/info/{package}.list", "")
        (self.root / "usr/bin/awk").symlink_to("mawk")

    def write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # it may be a link to the cache's file
        path.write_text(text)

    def boot(self) -> None:
        if not self._disk.exists():
            mke2fs = shutil.which("mke2fs") or "/sbin/mke2fs"
            subprocess.run([mke2fs, "-q", "-t", "ext4", "-d", self.root, self._disk, "3G"],
                           check=True, stdout=subprocess.DEVNULL)
        self._qemu = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL",  # it must not outlive this program
             "qemu-system-aarch64", "-machine", "virt,gic-version=3", "-cpu", self.model.cpu,
             "-smp", "2", "-m", "1G", "-nodefaults", "-nic", "none", "-display", "none",
             "-no-reboot", "-serial", "stdio", "-append", _BOOT,
             "-kernel", next(self.root.glob("boot/vmlinuz-*")),
             "-drive", f"file={str(self._disk).replace(',', ',,')},format=raw,if=none,id=disk",
             "-device", "nvme,drive=disk,serial=1"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0)
        self._answer("booting", 900)

    def _answer(self, what: str, seconds: float) -> str:
        assert self._qemu and self._qemu.stdout
        deadline, said = time.monotonic() + seconds, b""
        while not (end := re.search(rb"@@ status (\d+)\r?\n", said)):
            left = max(0, deadline - time.monotonic())
            if not select.select([self._qemu.stdout], [], [], left)[0]:
                raise Failure(f"{what}: no end after {seconds} s\n{said.decode(errors='replace')}")
            if not (more := self._qemu.stdout.read(65536)):
                raise Failure(f"{what}: the machine stopped\n{said.decode(errors='replace')}")
            said += more
        text = said[:end.start()].decode(errors="replace").strip()
        if int(end[1]):
            raise Failure(f"{what}: status {int(end[1])}\n{text}")
        return text

    def run(self, command: str, seconds: float = 1800) -> str:
        """Answers what a line of bash prints, if it succeeds."""
        assert self._qemu and self._qemu.stdin
        self._qemu.stdin.write(command.replace("\n", " ").encode() + b"\n")
        return self._answer(command, seconds)

    def install(self) -> str:
        return self.run("ldconfig; dpkg --install fresnel_*.deb >/dev/null; sync; uname -rm;"
                        "getconf GNU_LIBC_VERSION; fresnel --version")

    def host_seconds(self) -> float:
        """The CPU time that the emulator has taken."""
        assert self._qemu
        fields = Path(f"/proc/{self._qemu.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def cut_power(self) -> None:
        """Whatever its kernel has not written to the disk is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.communicate()
        self._qemu = None


@contextmanager
def new_machine(model: Model, binary: Path) -> Iterator[Machine]:
    """One that is not yet booted, with a .deb of the binary in /root."""
    with tempfile.TemporaryDirectory(dir=CACHE / "machines") as folder:
        machine = Machine(model, Path(folder))
        package = Path(__file__).parents[1] / "package/package.sh"
        subprocess.run([package, "deb", binary, model.config, machine.root / "root"], check=True,
                       stdout=subprocess.DEVNULL)
        try:
            yield machine
        finally:
            machine.cut_power()
