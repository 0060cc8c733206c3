"""Takes a Pharo image through a server's life, on an emulated ARM64 machine with 1 GB.

It follows docs/servers.md, and takes the start script and the systemd unit from that page.
"""

import argparse
import re
import shlex
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from builds import ROOT, build, copy_image
from machine import NEOVERSE, Failure, Machine, new_machine

PHARO = "fresnel app.image --no-default-preferences"
SERVER = "/proc/$(systemctl show -P MainPID app@8081)"
ZIPBALL = "svenvc/NeoConsole/zipball/master"
HOG = ("[ | all | all := OrderedCollection new. [ all add: (Array new: 1000) ] repeat ] "
       "on: OutOfMemory do: [ :error | error class name ]")
PATHS = ["/small", "/bytes", "/bytes/1024"]
FLAT = 1.05


def expect(part: str, text: str) -> str:
    if part not in text:
        raise Failure(f"expected '{part}' in: {text}")
    return text


def furnish(machine: Machine, image: Path, neo_console: Path) -> None:
    home = machine.root / "root"
    copy_image(image, home).rename(home / "Pharo.image")
    (home / image.with_suffix(".changes").name).rename(home / "Pharo.changes")
    for link in [each for each in home.iterdir() if each.is_symlink()]:
        target = link.resolve()
        link.unlink()
        shutil.copyfile(target, link)
    manual = (ROOT / "docs/servers.md").read_text()
    examples = {"smalltalk": "root/start.st", "ini": "etc/systemd/system/app@.service"}
    for language, name in examples.items():
        machine.write(name, re.findall(f"```{language}\n(.*?)```", manual, re.DOTALL)[0])
    # The machine stands in for GitHub itself, with this one reply.
    archive = Path(shutil.make_archive(str(home / "archive"), "zip", neo_console.parent,
                                       neo_console.name)).read_bytes()
    machine.write(f"srv/{ZIPBALL}", "")
    (machine.root / "srv" / ZIPBALL).write_bytes(
        b"HTTP/1.1 200 OK\r\nContent-Type: application/zip\r\nContent-Length: %d\r\n\r\n%s"
        % (len(archive), archive))
    machine.write("etc/hosts", "127.0.0.1 localhost github.com\n")


def prepare(machine: Machine) -> str:
    speed = machine.run("fresnel Pharo.image eval '1 tinyBenchmarks'")
    machine.run("fresnel Pharo.image save app")
    machine.run("""
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem
          -out cert.pem -subj /CN=github.com -addext subjectAltName=DNS:github.com;
        (cd /srv; exec openssl s_server -quiet -HTTP -accept 127.0.0.1:443 -key ~/key.pem
          -cert ~/cert.pem) & trap "kill $!" EXIT;
        SSL_CERT_FILE=cert.pem fresnel app.image metacello install github://svenvc/NeoConsole/src
          BaselineOfNeoConsole""")
    expect("true", machine.run(f"{PHARO} eval 'Smalltalk hasClassNamed: #NeoConsoleTelnetServer'"))
    return expect("sends/sec", speed)


def ab(machine: Machine, path: str, count: int, options: str = "-k") -> str:
    report = machine.run(f"ab -q -s 300 {options} -n {count} -c 8 http://127.0.0.1:8081{path}")
    if not re.search(rf"requests: +{count}\nFailed requests: +0\n", report) or "Non-2xx" in report:
        raise Failure(report)
    return f"{path}: {count} requests, none failed"


def serve(machine: Machine) -> str:
    machine.run("""
        echo 'u pharo -' | systemd-sysusers -;
        install -D -t /opt/app app.image app.changes *.sources start.st;
        systemctl enable --now app@8081;
        until grep -q ":$(printf %X 9081) " /proc/net/tcp; do
          systemctl is-active -q app@8081; sleep 1; done""", 600)
    return "\n".join(ab(machine, path, 1024) for path in PATHS)


def console(machine: Machine, expression: str) -> str:
    """telnet would hang up at the end of its input, so that stays open until the server does."""
    lines = shlex.quote(f"{expression}\\n\\nquit\\n")
    return machine.run(f"""
        rm -f typed; mkfifo typed; exec 3<>typed; printf {lines} >&3;
        inetutils-telnet 127.0.0.1 9081 <typed || true""")


def load(machine: Machine, minutes: float, share: float) -> str:
    start, spent = time.monotonic(), machine.host_seconds()
    server = machine.run(f"echo {SERVER}")
    sizes: list[float] = []
    requests = 0
    while time.monotonic() - start < minutes * 60 or len(sizes) < 4:
        for path in PATHS:
            ab(machine, path, 1000)
        ab(machine, "/small", 100, options="")  # a connection for each
        requests += 1000 * len(PATHS) + 100
        resident, descriptors = machine.run(
            f"awk '/VmRSS/ {{ print $2 }}' {server}/status; ls {server}/fd | wc -l").split()
        sizes.append(int(resident) / 1024)
        print(f"  {time.monotonic() - start:5.0f} s {requests:8} requests {sizes[-1]:6.1f} MB "
              f"{descriptors:>3} descriptors", flush=True)
        due = start + min((machine.host_seconds() - spent) / share, minutes * 60)
        time.sleep(max(0, due - time.monotonic()))
    # Peaks, since a heap grows and shrinks between collections. The first quarter is warming up.
    early, late = max(sizes[len(sizes) // 4:len(sizes) // 2]), max(sizes[len(sizes) // 2:])
    summary = (f"{requests} requests in {(time.monotonic() - start) / 60:.0f} minutes, none "
               f"failed; at most {early:.1f} MB in the second quarter, and {late:.1f} MB after")
    if late > early * FLAT:
        raise Failure(f"its memory grows: {summary}")
    return summary


def exhaust(machine: Machine) -> str:
    server = machine.run(f"echo {SERVER}")
    expect("#OutOfMemory", console(machine, HOG))
    ab(machine, "/small", 1024)
    expect("#OutOfMemory", machine.run(f"{PHARO} eval {shlex.quote(HOG)}"))
    ab(machine, "/small", 1024)
    machine.run(f"test {server} = {SERVER}; grep -x 'oom_kill 0' /proc/vmstat")
    machine.run("systemctl stop app@8081; test $(systemctl show -P Result app@8081) = success")
    return "OutOfMemory under the unit's MemoryMax, and at the machine's own limit; nothing killed"


def cut_power(machine: Machine) -> str:
    def reopened(value: int) -> None:
        machine.cut_power()
        machine.boot()
        machine.run("fresnel check-image app.image")
        expect(f"<{value}>", machine.run(
            f"""{PHARO} eval "'<' , (Smalltalk at: #Saved) printString , '>'" """))

    machine.run(f"sync; {PHARO} eval --save 'Smalltalk at: #Saved put: 1'")
    reopened(1)
    # The sync is the worst case: the part that was written has reached the disk.
    written, whole = machine.run(f"""
        {PHARO} eval --save 'Smalltalk at: #Saved put: 2' >/dev/null 2>&1 &
        until [ -s .app.image.saving-0 ]; do kill -0 $!; done; kill -STOP $!; sync;
        stat -c %s .app.image.saving-0 app.image""").split()
    reopened(1)
    return (f"just after a save, the new image opens; with {written} of {whole} bytes written, "
            "the old one does")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev check-server", description=__doc__)
    parser.add_argument("image", type=Path, help="a Pharo image without Iceberg")
    parser.add_argument("neo_console", type=Path, help="a checkout of svenvc/NeoConsole")
    parser.add_argument("--minutes", type=float, default=60, help="how long to load the server")
    parser.add_argument("--share", type=float, default=2,
                        help="rest between rounds of load, so as to take only so many cores")
    options = parser.parse_args()
    for needed in (options.image, options.image.with_suffix(".changes"),
                   options.neo_console / "src/BaselineOfNeoConsole"):
        if not needed.exists():
            parser.error(f"there is no {needed}")
    if options.share <= 0:
        parser.error("--share must be above 0")

    with new_machine(NEOVERSE, build(NEOVERSE.config)) as machine:
        furnish(machine, options.image, options.neo_console.resolve())
        steps: dict[str, Callable[[], str]] = {
            "the package": machine.install,
            "tinyBenchmarks, save and metacello install": lambda: prepare(machine),
            "Zinc under systemd": lambda: serve(machine),
            "NeoConsole": lambda: expect("3628800", console(machine, "10 factorial")),
            "load": lambda: load(machine, options.minutes, options.share),
            "running out of memory": lambda: exhaust(machine),
            "power cuts": lambda: cut_power(machine),
        }
        try:
            machine.boot()
            for name, step in steps.items():
                print(f"== {name}", flush=True)
                print(step(), flush=True)
        except Failure as failure:
            print(f"FAILED: {failure}", file=sys.stderr)
            return 1
    print("The server held.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
