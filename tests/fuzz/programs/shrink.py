"""Makes a failing program smaller while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tree import ACCEPTED, Kind, Node, Program

BATCH = 60


def stand_ins(node: Node, kind: Kind) -> Iterator[Node]:
    """The nearest descendants that could take the place of a node of that kind."""
    for _, child in node.children():
        if child.kind in ACCEPTED[kind]:
            yield child
        else:
            yield from stand_ins(child, kind)


def simpler_nodes(node: Node) -> Iterator[Node]:
    if node.kind is not Kind.BODY:
        if len(node.text()) > len(node.kind.value):
            yield Node(node.kind, [node.kind.value])
        yield from stand_ins(node, node.kind)
    for index, child in node.children():
        for simpler in simpler_nodes(child):
            yield node.with_part(index, simpler)


def simpler_programs(program: Program) -> Iterator[Program]:
    methods = program.methods
    for index, method in enumerate(methods[:-1]):
        is_called = any(f" {method.keyword()} " in each.body.text() for each in methods)
        if method.owner != "A" or not is_called:
            yield replace(program, methods=methods[:index] + methods[index + 1:])
    for index, method in enumerate(methods):
        for body in simpler_nodes(method.body):
            if not body.free_names():
                simpler = replace(method, body=body)
                yield replace(program, methods=(*methods[:index], simpler, *methods[index + 1:]))


def shrink(program: Program, first_failing: Callable[[Sequence[Program]], int | None]) -> Program:
    """Tries the smallest candidates first, a batch to a process."""
    skip = 0
    while True:
        candidates = sorted(simpler_programs(program), key=Program.size)
        # The largest cuts that failed last time will most likely fail again: try them last.
        skip = min(skip, len(candidates))
        order = [*range(skip, len(candidates)), *range(skip)]
        for start in range(0, len(order), BATCH):
            batch = order[start:start + BATCH]
            found = first_failing([candidates[index] for index in batch])
            if found is not None:
                program, skip = candidates[batch[found]], batch[found] // 2
                break
        else:
            return program
