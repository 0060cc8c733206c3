"""Makes a random program from a seed.

A program ends because a method calls only those numbered below it, and every loop is counted.
Its numbers stay short because a product of two variables is always reduced. It is well typed but
for a few planted errors, so that most of it runs and gets hot.
"""

from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
import re
from typing import Any, NamedTuple, TypeVar

from templates import FAMILIES, PLAIN
from tree import ACCEPTED, PREFIX, Kind, Method, Node, Program

INTEGER, FLOAT, NUMBER, BLOCK = Kind.INTEGER, Kind.FLOAT, Kind.NUMBER, Kind.BLOCK
VALUE, STATEMENT, BODY = Kind.VALUE, Kind.STATEMENT, Kind.BODY

HOLE = re.compile(r"<([a-zA-Z]+|(?::[in])+|\*\d)>")
OWN_NAME = re.compile(r"\b(error|each|dead|twin|turns|seen)\b")
HOLE_KINDS = {"i": INTEGER, "f": FLOAT, "n": NUMBER, "b": Kind.BOOLEAN, "o": Kind.OBJECT,
              "a": Kind.ARRAY, "y": Kind.BYTES, "p": Kind.POINT, "k": BLOCK, "v": VALUE}
LETTERS = {kind: letter for letter, kind in HOLE_KINDS.items()}
WORDS = {"h": "1 2 5 31 57 -1 -3 -32 -64".split(), "op": ["+", "-"],
         "cmp": "< <= > >= = ~=".split(), "any": [str(each) for each in range(840)]}
INDICES = ["(<i> \\\\ 4 + 1)"] * 5 + ["((<i> bitAnd: 3) + 1)"] * 4 + [
    "(<i> \\\\ (Rare ifTrue: [ 6 ] ifFalse: [ 4 ]) + 1)"]

SMALL_INTEGERS = [0, 1, 2, 3, 5, 7, 8, 10, 16, 100, 255, 1000, 4096, -1, -2, -7, -64]
WIDE_INTEGERS = [2**31 - 1, 2**31, 2**32, -2**31, 2**53 + 1, 2**59, 2**60 - 1, -2**60, 2**60, 2**64]
FLOATS = ["0.0", "0.1", "0.5", "1.0", "-1.5", "2.25", "3.0", "100.125", "-0.0", "1.0e-40", "6.0e38"]
FIXED_LEAVES = {
    INTEGER: ["count"], NUMBER: ["amount"], Kind.BOOLEAN: ["true", "false", "Rare"],
    Kind.OBJECT: ["self", "link"], Kind.ARRAY: ["self table"], Kind.BYTES: [Kind.BYTES.value],
    Kind.POINT: ["(3 @ 0.5)"], VALUE: ["amount", "link", "Held"], FLOAT: FLOATS,
}
LOCAL_KINDS = [INTEGER] * 5 + [NUMBER] * 3 + [FLOAT] * 2 + [
    Kind.BOOLEAN, Kind.OBJECT, Kind.OBJECT, Kind.ARRAY, Kind.BYTES, Kind.POINT, BLOCK]
FAVOURED_LOCALS = {"identity": [FLOAT] * 14, "closures": [BLOCK] * 7, "shapes": [Kind.OBJECT] * 4,
                   "loops": [Kind.ARRAY, Kind.OBJECT] * 3,
                   "sums": [FLOAT, FLOAT, Kind.OBJECT] * 4}
ACCEPTING = {kind: [each for each in Kind if kind in ACCEPTED[each]] for kind in Kind}
METHOD_BUDGET = 110

# What a template is parsed into: one of these and its argument, for each piece.
TEXT, EXPRESSION, LEAF, STATEMENTS, WORD, INDEX, CONSTANT, REPEAT, OPEN, CLOSE = range(10)

T = TypeVar("T")


@cache
def parse(template: str) -> list[tuple[int, Any]]:
    """Arguments that the template declares are in scope to the end of their block."""
    steps: list[tuple[int, Any]] = []
    is_open = False
    for position, piece in enumerate(HOLE.split(template)):
        if position % 2 == 0:
            if is_open and "]" in piece:
                steps.append((CLOSE, None))
                is_open = False
            steps += [(TEXT, piece)] if piece else []
        elif piece[0] == "*":
            steps.append((REPEAT, int(piece[1])))
        elif piece[0] == ":":
            steps.append((OPEN, [HOLE_KINDS[each] for each in piece[1::2]]))
            is_open = True
        elif piece in WORDS:
            steps.append((WORD, WORDS[piece]))
        elif piece.lower() in HOLE_KINDS:
            steps.append((EXPRESSION if piece.islower() else LEAF, HOLE_KINDS[piece.lower()]))
        else:
            steps.append(({"s": STATEMENTS, "x": INDEX, "c": CONSTANT}[piece], None))
    return steps


class Scope(NamedTuple):
    """The variables in sight: as nodes by the kinds that they may stand for, and as targets."""

    readable: dict[Kind, list[Node]]
    assignable: list[Node]

    def adding(self, variable: Node, is_assignable: bool = False) -> "Scope":
        readable = self.readable.copy()
        for kind in ACCEPTING[variable.kind]:
            readable[kind] = [*readable.get(kind, ()), variable]
        return Scope(readable, self.assignable + [variable] * is_assignable)


def variable_named(name: str, kind: Kind) -> Node:
    return Node(kind, [name], uses=name)


@dataclass
class Signature:
    number: int
    takes_block: bool
    cost: int = 0

    def template(self, receiver: str) -> str:
        block = " and: <*2><k>" if self.takes_block else ""
        return f"({receiver} m{self.number}: <i> with: <n>{block})"


class Generator:
    """A node is made in a scope, with the depth it may grow to and the number of times it runs."""

    def __init__(self, seed: int, families: Collection[str] | None) -> None:
        self.random = Random(seed).random
        self.callable: list[Signature] = []
        self.overridden: Signature | None = None
        self.cost = 0
        self.names = 0
        self.families = [name for name, (_, share) in FAMILIES.items()
                         if (self.random() < share if families is None else name in families)]
        self.local_kinds = LOCAL_KINDS + [
            kind for name in self.families for kind in FAVOURED_LOCALS.get(name, [])]
        self.menus = {kind: self.menu(kind) for kind in PLAIN}
        # A family's own statements are too few among the others to be left to chance.
        self.favourites = [
            template for name in self.families
            for weight, template in FAMILIES[name][0][STATEMENT] for _ in range(weight)]
        self.wide_share = self.choice([0, 0, 0.03, 0.15])

    def menu(self, kind: Kind) -> tuple[list[str], list[float]]:
        """Each program leaves out or favours some constructs, so that programs differ in kind."""
        entries = PLAIN[kind] + [
            each for name in self.families for each in FAMILIES[name][0].get(kind, [])]
        factors, random = (0.02, 1, 1, 3), self.random
        return ([template for _, template in entries],
                list(accumulate([weight * factors[int(random() * 4)] for weight, _ in entries])))

    def choice(self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def pick(self, kind: Kind) -> str:
        templates, totals = self.menus[kind]
        return templates[bisect(totals, self.random() * totals[-1])]

    def integer(self) -> int:
        return self.choice(WIDE_INTEGERS if self.random() < self.wide_share else SMALL_INTEGERS)

    def variable(self, kind: Kind) -> Node:
        self.names += 1
        return variable_named(f"{LETTERS[kind]}{self.names}", kind)

    def leaf(self, kind: Kind, scope: Scope, runs: int, variable_share: float = 0.75) -> Node:
        variables = scope.readable.get(kind)
        roll = self.random()
        if variables and roll < variable_share:
            return variables[int(roll / variable_share * len(variables))]
        if kind is BLOCK:
            return self.fill(kind, "[ <:n> <s> <n> <op> <n> ]", scope, 0, runs)
        if (kind is INTEGER or kind is NUMBER) and self.random() < 0.7:
            return Node(kind, [str(self.integer())])
        return Node(kind, [self.choice(FIXED_LEAVES[kind])])

    def expression(self, kind: Kind, scope: Scope, depth: int, runs: int) -> Node:
        self.cost += runs
        if depth <= 0 or self.cost > METHOD_BUDGET or (roll := self.random()) < 0.2:
            return self.leaf(kind, scope, runs)
        if kind is NUMBER and roll < 0.44 and (call := self.call(scope, depth, runs)):
            return call
        if roll > 0.97 and (store := self.assignment(scope, depth, runs, kind)):
            return Node(kind, ["(", store, ")"])
        return self.fill(kind, self.pick(kind), scope, depth, runs)

    def call(self, scope: Scope, depth: int, runs: int) -> Node | None:
        choices = [each for each in (*self.callable, self.overridden)
                   if each and each.cost * runs <= 4 * METHOD_BUDGET]
        if not choices:
            return None
        signature = self.choice(choices)
        receiver = "super" if signature is self.overridden else self.choice(("self", "self", "<o>"))
        call = self.fill(NUMBER, signature.template(receiver), scope, depth, runs)
        self.cost += signature.cost * runs
        return call

    def assignment(self, scope: Scope, depth: int, runs: int,
                   kind: Kind | None = None) -> Node | None:
        targets = [each for each in scope.assignable if each.kind is kind] if kind else \
            scope.assignable
        if not targets:
            return None
        target = self.choice(targets)
        value = self.expression(target.kind, scope, depth - 1, runs)
        return Node(BODY, [f"{target.uses} := ", value], uses=target.uses)

    def statement(self, scope: Scope, depth: int, runs: int) -> Node:
        self.cost += runs
        content = self.assignment(scope, depth, runs) if self.random() < 0.4 else None
        if content is None:
            spent = depth <= 0 or self.cost > METHOD_BUDGET
            template = "self note: <n>" if spent else self.pick(STATEMENT)
            content = self.fill(BODY, template, scope, depth, runs)
        return Node(STATEMENT, [content, ".\n\t"])

    def fill(self, kind: Kind, template: str, scope: Scope, depth: int, runs: int) -> Node:
        if OWN_NAME.search(template):
            self.names += 1
            template = OWN_NAME.sub(rf"\g<0>{self.names}", template)
        depth -= 1
        outer_scope, outer_runs, start = scope, runs, 0
        names: tuple[str, ...] = ()
        parts: list[str | Node] = []
        for step, argument in parse(template):
            if step == TEXT:
                parts.append(argument)
            elif step == EXPRESSION:
                parts.append(self.expression(argument, scope, depth, runs))
            elif step == WORD:
                parts.append(self.choice(argument))
            elif step == STATEMENTS:
                for _ in range(self.choice((1, 1, 2) if kind is BODY else (0, 0, 1, 2))):
                    parts.append(self.statement(scope, depth, runs))
            elif step == LEAF:
                parts.append(self.leaf(argument, scope, runs, 0.95))
            elif step == OPEN:
                declared = [self.variable(each) for each in argument]
                for each in declared:
                    scope = scope.adding(each)
                names, start = tuple(each.text() for each in declared), len(parts)
                parts.append(f":{' :'.join(names)} |")
            elif step == CLOSE:
                parts[start:] = [Node(BODY, parts[start:], names)]
                scope, runs = outer_scope, outer_runs
            elif step == REPEAT:
                runs *= argument
            elif step == CONSTANT:
                parts.append(str(self.integer() or 3))
            elif self.random() < 0.4:
                parts.append(Node(INTEGER, [self.choice("1234")]))
            else:
                parts.append(self.fill(INTEGER, self.choice(INDICES), scope, depth, runs))
        return Node(kind, parts)

    def method(self, owner: str, signature: Signature, is_entry: bool = False) -> Method:
        self.cost = self.names = 0
        scope = Scope({}, []).adding(variable_named("i", INTEGER))
        scope = scope.adding(variable_named("n", NUMBER))
        pattern = "run: i with: n" if is_entry else f"m{signature.number}: i with: n"
        if signature.takes_block:
            scope = scope.adding(variable_named("k", BLOCK))
            pattern += " and: k"
        names = []
        parts: list[str | Node] = []
        for _ in range(self.choice((0, 1, 2, 3, 5)) + bool(self.families)):
            kind = self.choice(self.local_kinds)
            value, variable = self.expression(kind, scope, 2, 1), self.variable(kind)
            # A block that could be assigned could come to call itself.
            scope = scope.adding(variable, kind is not BLOCK)
            names.append(variable.text())
            parts.append(Node(STATEMENT, [f"{names[-1]} := ", value, ".\n\t"]))
        depth = self.choice((2, 3, 4))
        parts += [self.statement(scope, depth, 1) for _ in range(self.choice(range(5)))]
        for _ in range(self.choice((0, 1, 2)) if self.favourites else 0):
            content = self.fill(BODY, self.choice(self.favourites), scope, 2, 1)
            place = len(names) + self.choice(range(len(parts) - len(names) + 1))
            parts.insert(place, Node(STATEMENT, [content, ".\n\t"]))
        if is_entry:
            for each in self.callable[-2:]:
                call = self.fill(NUMBER, each.template("self"), scope, depth, 1)
                parts.append(Node(STATEMENT, ["self note: ", call, ".\n\t"]))
        result = self.expression(NUMBER, scope, depth, 1)
        # What is noted escapes, so arrays, objects and blocks mostly are not.
        parts += [Node(STATEMENT, [f"self note: {name}.\n\t"])
                  for name in names if self.random() < (0.5 if name[0] in "ifnb" else 0.15)]
        signature.cost = max(signature.cost, self.cost)
        head = f"\t| {' '.join(names)} |\n\t" if names else "\t"
        return Method(owner, pattern,
                      Node(BODY, [head, *parts, "^ ", result], ("i", "n", "k", *names)))

    def settings(self) -> list[Method]:
        numbers = ["3", "3", "0.75"] + ["1.0e100"] * 3 * ("identity" in self.families)
        numbers += ["0.75"] * 4 * ("sums" in self.families)
        classes = "ABC" if "shapes" in self.families else "AAAAABC"
        answers = {
            "usualNumber": self.choice(numbers),
            "usualClasses": f"{{ {PREFIX}{self.choice(classes)}. {PREFIX}{self.choice(classes)} }}",
            "ownClasses": f"{{ {PREFIX}A. {PREFIX}B. {PREFIX}C }}",
            "kernelChoice": self.choice(WORDS["any"]) if "kernel" in self.families else "nil"}
        store = ("\tsuper count: i amount: n.\n\tweight := n.\n\tlast := i.\n"
                 "\tRare ifTrue: [ ProgramRunner field: 7 wasReachedIn: self ]")
        return [Method("C", "count: i amount: n", Node(BODY, [store])),
                Method("C", "amount", Node(BODY, ["\t^ weight ifNil: [ amount ]"])),
                *(Method("A", name, Node(BODY, [f"\t^ {text}"])) for name, text in answers.items())]

    def program(self, most_methods: int) -> Program:
        methods = []
        for number in range(self.choice(range(most_methods)) + 1):
            signature = Signature(number, self.random() < 0.3)
            self.overridden = None
            methods.append(self.method("A", signature))
            self.overridden = signature
            methods += [self.method(owner, signature) for owner in "BC" if self.random() < 0.25]
            self.callable.append(signature)
        self.overridden = None
        methods.append(self.method("A", Signature(-1, False), is_entry=True))
        return Program(tuple(methods), tuple(self.settings()))


def generate(seed: int, most_methods: int, families: Collection[str] | None = None) -> Program:
    """Overrides and the entry come on top of that many methods. The seed chooses the families,
    unless they are given."""
    return Generator(seed, families).program(most_methods)
