"""Runs the VM with its output on each kind of descriptor that can fill up."""

import fcntl
import os
import pty
import socket
import subprocess
import time
import tty
from collections.abc import Callable

LINES = 40000

# The writer alternates between the streams. The ticker notes how far it has come, and then quits,
# with the writer at work or done.
PROGRAM = f"""| written |
written := 0.
[ 1 to: {LINES} do: [ :i |
    (i odd ifTrue: [ Stdio stdout ] ifFalse: [ Stdio stderr ]) print: i; lf; flush.
    written := i ] ] forkAt: Processor activePriority - 1.
[ | before | before := written. (Delay forMilliseconds: 100) wait.
  written > 0 and: [ written = before ] ] whileFalse.
'count' asFileReference writeStreamDo: [ :file | file print: written; nextPutAll: '     ' ].
'stalled' asFileReference writeStreamDo: [ :file | nil ].
%s.
Smalltalk primitiveExit: 0"""
FINISH = f"[ written < {LINES} ] whileTrue: [ (Delay forMilliseconds: 10) wait ]"

# Each writer is ended while it waits, so only a limit keeps the backlog from growing.
ABANDON = """| text |
text := ByteArray new: 100000.
3000 timesRepeat: [
  ([ Stdio stdout nextPutAll: text ] forkAt: Processor activePriority + 1) terminate ].
'stalled' asFileReference writeStreamDo: [ :file | nil ].
Smalltalk primitiveExit: 0"""


def non_blocking_pipe() -> tuple[int, int]:
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    return reader, writer


def socket_pair() -> tuple[int, int]:
    reader, writer = socket.socketpair()
    return reader.detach(), writer.detach()


def terminal() -> tuple[int, int]:
    reader, writer = pty.openpty()
    tty.setraw(writer)
    return reader, writer


def read_all(descriptor: int) -> bytes:
    text = b""
    try:
        while piece := os.read(descriptor, 1 << 16):
            text += piece
    except OSError:  # How a terminal ends.
        pass
    return text


def output_after_stall(make_ends: Callable[[], tuple[int, int]], program: str) -> bytes:
    reader, writer = make_ends()
    flags = fcntl.fcntl(writer, fcntl.F_GETFL)
    vm = subprocess.Popen(["fresnel", "eval", program], stdout=writer, stderr=writer)
    try:
        deadline = time.monotonic() + 120
        while not os.path.exists("stalled"):
            assert vm.poll() is None, os.read(reader, 1000)
            assert time.monotonic() < deadline, "the other process has stopped too"
            time.sleep(0.02)
        os.remove("stalled")
        assert fcntl.fcntl(writer, fcntl.F_GETFL) == flags
        os.close(writer)
        text = read_all(reader)
        assert vm.wait() == 0
        return text
    finally:
        vm.kill()
        os.close(reader)


for kind in (os.pipe, non_blocking_pipe, socket_pair, terminal):
    numbers = [int(line) for line in output_after_stall(kind, PROGRAM % FINISH).split()]
    assert numbers == list(range(1, LINES + 1)), kind.__name__
    numbers = [int(line) for line in output_after_stall(kind, PROGRAM % "nil").split()]
    with open("count") as file:
        written = int(file.read())
    assert written < LINES and len(numbers) >= written, kind.__name__
    assert numbers == list(range(1, len(numbers) + 1)), kind.__name__

size = len(output_after_stall(os.pipe, ABANDON))
assert size % 100000 == 0 and 1000000 <= size <= 3000000, size
