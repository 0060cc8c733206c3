"""Generated programs as typed trees of source text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path


class Kind(Enum):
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
    STATEMENT = ""
    BODY = "no simplest form"


@dataclass(frozen=True)
class Node:
    kind: Kind
    parts: tuple["str | Node", ...]
    binds: tuple[str, ...] = ()
    uses: str | None = None

    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text() for part in self.parts)

    def children(self) -> Iterator[tuple[int, "Node"]]:
        return ((index, part) for index, part in enumerate(self.parts) if isinstance(part, Node))

    def with_part(self, index: int, part: "Node") -> "Node":
        return replace(self, parts=self.parts[:index] + (part,) + self.parts[index + 1:])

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


@dataclass(frozen=True)
class Program:
    """Its last two methods are the ones that GeneratedProgram calls."""

    methods: tuple[Method, ...]

    def class_source(self, name: str, owner: str) -> str:
        lines = [f"Class {{ #name : '{PREFIX}{owner}', #superclass : '{SUPERCLASSES[owner]}', "
                 "#category : 'Generated', #package : 'Generated' }"]
        lines += [f"\n{{ #category : 'generated' }}\n{PREFIX}{owner} >> {method.pattern} [\n"
                  f"{method.body.text()}\n]" for method in self.methods if method.owner == owner]
        return "\n".join(lines).replace(PREFIX, name) + "\n"

    def write(self, name: str, folder: Path) -> None:
        for owner in SUPERCLASSES:
            (folder / f"{name}{owner}.class.st").write_text(self.class_source(name, owner))

    def size(self) -> int:
        return sum(len(method.body.text()) + 20 for method in self.methods)
