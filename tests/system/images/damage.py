#!/usr/bin/env python3
"""Damages copies of an image in seeded ways, and runs check-image on each, past the checksum.

Every run must end within its caps, with a summary or with one line that says what is wrong.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path
import random
import subprocess
import sys
import tempfile

WORD = 8
HEADER_BYTES = 128
FIRST_OBJECTS_BYTES = 64 * 1024  # nil, the hidden roots and the first pages of the class table
MOST_KILOBYTES = 2 << 20
MOST_CPU_SECONDS = 10
BLOCKED_SECONDS = 600  # Long, as a busy machine may keep a sound run waiting.


def any_word(image: bytearray, dice: random.Random) -> int:
    """The offset of a word. The few that describe the whole file get a large share."""
    last = len(image) - 2 * WORD
    start, end = dice.choices(
        [(0, HEADER_BYTES), (0, FIRST_OBJECTS_BYTES), (last, len(image)), (0, len(image))],
        weights=[3, 3, 1, 13])[0]
    return dice.randrange(start, end, WORD)


def flip_bit(image: bytearray, at: int, dice: random.Random) -> None:
    image[at + dice.randrange(WORD)] ^= 1 << dice.randrange(8)


def copy_word(image: bytearray, at: int, dice: random.Random) -> None:
    source = any_word(image, dice)
    image[at:at + WORD] = image[source:source + WORD]


def shift_word(image: bytearray, at: int, dice: random.Random) -> None:
    value = int.from_bytes(image[at:at + WORD], "little") + dice.choice([-16, -8, 8, 16, 1 << 32])
    image[at:at + WORD] = (value % (1 << 64)).to_bytes(WORD, "little")


def overwrite(image: bytearray, at: int, dice: random.Random) -> None:
    size = dice.choice([WORD, 512, 4096])
    image[at:at + size] = dice.choice([bytes(size), b"\xff" * size, dice.randbytes(size)])


def insert_bytes(image: bytearray, at: int, dice: random.Random) -> None:
    image[at:at] = dice.choice([b"\r", bytes(WORD)])


def truncate(image: bytearray, at: int, dice: random.Random) -> None:
    del image[at + dice.randrange(WORD):]


Damage = Callable[[bytearray, int, random.Random], None]
LOCAL_DAMAGE: list[Damage] = [flip_bit, copy_word, shift_word]
ANY_DAMAGE: list[Damage] = 3 * LOCAL_DAMAGE + [overwrite, overwrite, insert_bytes, truncate]


def damaged(sound: bytes, seed: int) -> bytearray:
    dice = random.Random(seed)
    image = bytearray(sound)
    for damage in dice.choices(LOCAL_DAMAGE, k=dice.choice([0, 0, 1, 3])):
        damage(image, any_word(image, dice), dice)
    dice.choice(ANY_DAMAGE)(image, any_word(image, dice), dice)
    return image


def verdict(vm: str, path: Path, caps_memory: bool) -> str:
    caps = f"ulimit -t {MOST_CPU_SECONDS}"
    if caps_memory:
        caps += f" && ulimit -v {MOST_KILOBYTES}"
    command = [vm, "--ignore-checksum", "check-image", str(path)]
    done = subprocess.run(["sh", "-c", caps + ' && exec "$@"', "sh", *command],
                          capture_output=True, timeout=BLOCKED_SECONDS)
    if done.returncode == 0 and done.stdout.endswith(b"Every object is sound.\n"):
        return "accepted"
    if done.returncode == 1 and not done.stdout and done.stderr.count(b"\n") == 1:
        return "refused"
    return f"status {done.returncode}: {done.stderr.decode(errors='replace')}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="a sound image, which is left as it is")
    parser.add_argument("--vm", default="fresnel")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10000)
    parser.add_argument("--any-memory", action="store_true",
                        help="lift the cap of 2 GB, for an emulator or a sanitiser")
    options = parser.parse_args()
    sound = options.image.read_bytes()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "damaged.image"
        for seed in range(options.seed, options.seed + options.count):
            path.write_bytes(damaged(sound, seed))
            outcome = verdict(options.vm, path, not options.any_memory)
            if outcome not in ("accepted", "refused"):
                print(f"Seed {seed}: {outcome}", file=sys.stderr)
                return 1
            counts[outcome] += 1
            path.unlink()
    print(f"{counts['refused']} refused, {counts['accepted']} accepted")
    return 0


if __name__ == "__main__":
    sys.exit(main())
