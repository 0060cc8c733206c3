"""Generated programs as typed trees of source text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path


class Kind(str, Enum):
    """What a node answers. Each value is the simplest source of that kind."""

    INTEGER = "1"
    FLOAT = "1.5"
    NUMBER = "2"
    BOOLEAN = "true"
    OBJECT = "self"
    ARRAY = "(Array new: 4 withAll: 1)"
    BYTES = "(ByteArray new: 4)"
    POINT = "(1 @ 2)"
    BLOCK = "[ :unused | 1 ]"
    VALUE = "nil"
    STATEMENT = ""
    BODY = "no simplest form"


EXPRESSIONS = [kind for kind in Kind if kind not in (Kind.STATEMENT, Kind.BODY)]
# The kinds that may stand where one is wanted.
ACCEPTED = {kind: [kind] for kind in Kind} | {
    Kind.NUMBER: [Kind.NUMBER, Kind.INTEGER, Kind.FLOAT], Kind.VALUE: EXPRESSIONS}


@dataclass(slots=True)
class Node:
    """Never changed once made, so trees may share one."""

    kind: Kind
    parts: list["str | Node"]
    binds: tuple[str, ...] = ()
    uses: str | None = None

    def text(self) -> str:
        pieces: list[str] = []
        self.gather(pieces)
        return "".join(pieces)

    def gather(self, pieces: list[str]) -> None:
        for part in self.parts:
            if isinstance(part, str):
                pieces.append(part)
            else:
                part.gather(pieces)

    def children(self) -> Iterator[tuple[int, "Node"]]:
        return ((index, part) for index, part in enumerate(self.parts) if isinstance(part, Node))

    def with_part(self, index: int, part: "Node") -> "Node":
        return replace(self, parts=[*self.parts[:index], part, *self.parts[index + 1:]])

    def free_names(self) -> set[str]:
        names = {self.uses} if self.uses else set()
        for _, child in self.children():
            names |= child.free_names()
        return names - set(self.binds)


@dataclass(frozen=True)
class Method:
    owner: str
    pattern: str
    body: Node

    def keyword(self) -> str:
        return self.pattern.split(" ")[0]


# In source text this stands for the name of the program.
PREFIX = "Prog_"
SUPERCLASSES = {"A": "GeneratedProgram", "B": PREFIX + "A", "C": PREFIX + "A"}
# C is larger than the others, so that its methods reach past their instances.
OWN_VARIABLES = {"A": "", "B": "", "C": "'spare', 'weight', 'last'"}


@dataclass(frozen=True)
class Program:
    """The last of `methods` is the entry. `fixed` tell GeneratedProgram how to run it."""

    methods: tuple[Method, ...]
    fixed: tuple[Method, ...]

    def class_source(self, name: str, owner: str) -> str:
        lines = [f"Class {{ #name : '{PREFIX}{owner}', #superclass : '{SUPERCLASSES[owner]}', "
                 f"#instVars : [ {OWN_VARIABLES[owner]} ], #category : 'Generated' }}"]
        lines += [f"\n{{ #category : 'generated' }}\n{PREFIX}{owner} >> {method.pattern} [\n"
                  f"{method.body.text()}\n]"
                  for method in self.methods + self.fixed if method.owner == owner]
        return "\n".join(lines).replace(PREFIX, name) + "\n"

    def write(self, name: str, folder: Path) -> None:
        for owner in SUPERCLASSES:
            with open(f"{folder}/{name}{owner}.class.st", "wb", buffering=0) as file:
                file.write(self.class_source(name, owner).encode())

    def size(self) -> int:
        return sum(len(method.body.text()) + 20 for method in self.methods + self.fixed)
