"""Makes a random program from a seed.

A program ends because a method calls only those numbered below it, and every loop is counted.
Its numbers stay short because a product of two variables is always reduced. It is well typed but
for a few planted errors, so that most of it runs and gets hot.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
import re

from tree import PREFIX, Kind, Method, Node, Program

# A template names its holes: <i> integer, <f> float, <n> either, <b> boolean, <o> object,
# <a> array of four numbers, <y> four bytes, <p> point, <k> block of a number, <s> statements;
# <x> an index, <c> a non-zero constant, <h> a shift, <op> + or -, <cmp> a comparison.
# <:i> and <:n> declare a block's argument, and <*N> says that what follows runs N times.
HOLE_KINDS = {"i": Kind.INTEGER, "f": Kind.FLOAT, "n": Kind.NUMBER, "b": Kind.BOOLEAN,
              "o": Kind.OBJECT, "a": Kind.ARRAY, "y": Kind.BYTES, "p": Kind.POINT, "k": Kind.BLOCK}

TEMPLATES: dict[Kind, list[tuple[int, str]]] = {
    Kind.INTEGER: [
        (14, "(<i> <op> <i>)"), (4, "(<i> * <c>)"), (3, "(<i> * <i> \\\\ <c>)"),
        (2, "(self clamp: <i> * <i>)"), (3, "(<i> // <c>)"), (3, "(<i> \\\\ <c>)"),
        (1, "(<i> quo: <c>)"), (1, "(<i> rem: <c>)"), (1, "(<i> // (<i> bitOr: 1))"),
        (1, "(<i> \\\\ (<i> bitOr: 1))"), (1, "(<i> / <c>) floor"), (3, "(<i> bitAnd: <i>)"),
        (2, "(<i> bitOr: <i>)"), (2, "(<i> bitXor: <i>)"), (3, "(<i> bitShift: <h>)"),
        (1, "(<i> bitShift: <i> \\\\ 9 - 4)"), (1, "(<i> >> 3)"), (1, "(<i> << 2)"),
        (1, "<i> abs"), (1, "<i> negated"), (2, "(<i> max: <i>)"), (2, "(self clamp: <n>) floor"),
        (1, "(self clamp: <f>) truncated"), (5, "(<b> ifTrue: [ <i> ] ifFalse: [ <i> ])"),
        (4, "<o> count"), (1, "<a> size"), (3, "(<y> at: <x>)"), (1, "('text' at: <x>) asInteger"),
        (2, "<o> leaf"), (1, "Setting"), (2, "([ <:i> <s> <i> ] value: <i>)"),
        (1, "(<i> perform: #<op> with: <i>)"),
        (1, "([ <i> // (<i> \\\\ 7) ] on: ZeroDivide do: [ :error | <i> ])"),
    ],
    Kind.FLOAT: [
        (6, "(<f> <op> <n>)"), (3, "(<n> <op> <f>)"), (5, "(<f> * <f>)"), (2, "(<i> * <f>)"),
        (2, "(<n> / (<f> abs + 0.5))"), (3, "<n> asFloat"), (1, "<f> abs sqrt"),
        (1, "<f> negated"), (2, "(<b> ifTrue: [ <f> ] ifFalse: [ <f> ])"),
    ],
    Kind.NUMBER: [
        (10, "(<n> <op> <n>)"), (3, "(<n> * <c>)"), (2, "(self clamp: <n> * <n>)"), (8, "<i>"),
        (5, "<f>"), (1, "(<n> min: <n>)"), (5, "(<b> ifTrue: [ <n> ] ifFalse: [ <n> ])"),
        (4, "<o> amount"), (5, "(<a> at: <x>)"), (1, "<p> x"), (1, "<p> y"),
        (5, "(<k> value: <n>)"),
        (2, "(self twice: <*2><k> on: <n>)"), (1, "(self repeat: <*3><k> times: 3 on: <n>)"),
        (3, "(<a> inject: <n> into: [ <*4><:n:n> <s> <n> ])"),
        (2, "(<a> detect: [ <*4><:n> <b> ] ifNone: [ <n> ])"),
        (1, "(self at: <i> ifAbsent: [ <s> <n> ])"),
        (1, "((<b> ifTrue: [ <n> ]) ifNil: [ <n> ] ifNotNil: [ <:n> <n> ])"),
        (2, "([ <s> <n> ] ensure: [ <s> ])"), (1, "([ <s> <n> ] ifCurtailed: [ <s> ])"),
        (2, "([ <s> <n> + (self failIf: <b>) ] on: Error do: [ :error | <s> <n> ])"),
        (1, "([ <n> + (self warnIf: <b>) ] on: Warning do: [ :error | <s> error resume: <n> ])"),
        (1, "(<o> unknown: <n>)"), (1, "(<n> -> <n>) value"),
    ],
    Kind.BOOLEAN: [
        (10, "(<i> <cmp> <i>)"), (6, "(<n> <cmp> <n>)"), (3, "(<f> <cmp> <f>)"), (3, "<i> even"),
        (2, "(<b> and: [ <b> ])"), (2, "(<b> or: [ <b> ])"), (1, "<b> not"), (1, "(<b> & <b>)"),
        (2, "(<o> == <o>)"), (1, "(<i> \\\\ 4 ~~ 1)"), (1, "<n> isInteger"), (3, "Rare"),
        (1, "(<n> class == SmallFloat64)"), (1, "(<a> anySatisfy: [ <*4><:n> <b> ])"),
        (1, "(<n> between: <n> and: <n>)"),
    ],
    Kind.OBJECT: [
        (2, f"({PREFIX}A new count: <i> amount: <n>)"),
        (2, f"({PREFIX}B new count: <i> amount: <n>)"),
        (1, f"({PREFIX}C new count: <i> amount: <n>)"), (2, "<o> link"), (1, "<o> shallowCopy"),
        (2, "(<b> ifTrue: [ <o> ] ifFalse: [ <o> ])"),
    ],
    Kind.ARRAY: [
        (4, "{ <n>. <n>. <n>. <n> }"), (2, "(Array new: 4 withAll: <n>)"), (1, "<a> copy"),
        (2, "(<a> collect: [ <*4><:n> <n> ])"), (2, "<o> table"),
        (1, "(<b> ifTrue: [ <a> ] ifFalse: [ <a> ])"),
    ],
    Kind.BYTES: [
        (2, "(ByteArray new: 4)"), (1, "#[ 0 1 128 255 ] copy"), (1, "(WordArray new: 4)"),
    ],
    Kind.POINT: [(4, "(<n> @ <n>)"), (2, "(<p> + <p>)"), (1, "(<p> * <f>)")],
    Kind.BLOCK: [(6, "[ <:n> <s> <n> ]"), (1, "(<b> ifTrue: [ <k> ] ifFalse: [ <k> ])")],
    Kind.STATEMENT: [
        (6, "self note: <n>"), (5, "<b> ifTrue: [ <s> ]"),
        (3, "<b> ifTrue: [ <s> ] ifFalse: [ <s> ]"),
        (4, "1 to: 4 do: [ <*4><:i> <s> ]"), (2, "1 to: <i> \\\\ 5 do: [ <*3><:i> <s> ]"),
        (1, "6 to: 1 by: -2 do: [ <*3><:i> <s> ]"), (3, "<a> do: [ <*4><:n> <s> ]"),
        (1, "(1 to: 3) do: [ <*3><:i> <s> ]"), (1, "2 timesRepeat: [ <*2><s> ]"),
        (1, "[ <*3>self hasFuel and: [ <b> ] ] whileTrue: [ <s> ]"),
        (4, "<a> at: <x> put: <n>"), (2, "<y> at: <x> put: (<i> bitAnd: 255)"),
        (2, "count := <i>"), (2, "amount := <n>"), (3, "<o> count: <i> amount: <n>"),
        (1, "<o> link: <o>"), (1, "<o> instVarAt: 2 put: <n>"), (4, "<b> ifTrue: [ ^ <n> ]"),
        (1, "<b> ifTrue: [ Kept := <o> ]"), (1, "<b> ifTrue: [ Kept := <a> ]"),
        (1, "<b> ifTrue: [ Kept := <k> ]"), (1, "Rare ifTrue: [ <s> ]"),
        (2, "self noteStackIf: Rare"), (1, "self pokeSender: <n> if: Rare"),
        (1, "self disturb: <o> by: <i> if: Rare"), (1, "self disturbWorldBy: <i> if: Rare"),
        (1, "self inAnotherProcess: [ <s> ] if: Rare"),
        (1, "Rare ifTrue: [ <a> becomeForward: { 1. 2.5. 3. <n> } ]"),
    ],
}

SMALL_INTEGERS = [0, 1, 2, 3, 5, 7, 8, 10, 16, 100, 255, 1000, 4096, -1, -2, -7, -64]
WIDE_INTEGERS = [2**31 - 1, 2**31, 2**32, -2**31, 2**53 + 1, 2**59, 2**60 - 1, -2**60, 2**60, 2**64]
FLOATS = ["0.0", "0.1", "0.5", "1.0", "-1.5", "2.25", "3.0", "100.125", "-0.0", "1.0e-40", "6.0e38"]
FIXED_LEAVES = {
    Kind.INTEGER: ["count"], Kind.NUMBER: ["amount"], Kind.BOOLEAN: ["true", "false", "Rare"],
    Kind.OBJECT: ["self", "link"], Kind.ARRAY: ["self table"], Kind.BYTES: [Kind.BYTES.value],
    Kind.POINT: ["(3 @ 0.5)"],
}
LOCAL_KINDS = [Kind.INTEGER] * 5 + [Kind.NUMBER] * 3 + [Kind.FLOAT] * 2 + [
    Kind.BOOLEAN, Kind.OBJECT, Kind.OBJECT, Kind.ARRAY, Kind.BYTES, Kind.POINT, Kind.BLOCK]
HOLE = re.compile(r"<([a-z]+|(?::[in])+|\*\d)>")
METHOD_BUDGET = 110


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind
    assignable: bool


@dataclass(frozen=True)
class Place:
    """Where a node stands: what it sees, how deep it may grow and how often it runs."""

    variables: tuple[Variable, ...]
    depth: int
    runs: int


@dataclass
class Signature:
    number: int
    takes_block: bool
    cost: int = 0

    def template(self, receiver: str) -> str:
        block = " and: <*2><k>" if self.takes_block else ""
        return f"({receiver} m{self.number}: <i> with: <n>{block})"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.callable: list[Signature] = []
        self.overridden: Signature | None = None
        self.cost = 0
        self.names = 0
        # Each program leaves out or favours some constructs, so that programs differ in kind.
        self.weights = {
            kind: [weight * self.random.choice([0.02, 1, 1, 3]) for weight, _ in templates]
            for kind, templates in TEMPLATES.items()}
        self.wide_share = self.random.choice([0, 0, 0.03, 0.15])
        self.words: dict[str, Callable[[], str]] = {
            "c": lambda: str(self.integer() or 3),
            "h": lambda: str(self.random.choice([1, 2, 5, 31, 57, -1, -3, -32, -64])),
            "op": lambda: self.random.choice("+-"),
            "cmp": lambda: self.random.choice(["<", "<=", ">", ">=", "=", "~="]),
        }

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def integer(self) -> int:
        return self.random.choice(WIDE_INTEGERS if self.chance(self.wide_share) else SMALL_INTEGERS)

    def variable(self, kind: Kind, assignable: bool) -> Variable:
        self.names += 1
        return Variable(f"{kind.name[0].lower()}{self.names}", kind, assignable)

    def leaf(self, kind: Kind, place: Place) -> Node:
        kinds = (kind, Kind.INTEGER, Kind.FLOAT) if kind is Kind.NUMBER else (kind,)
        names = [each.name for each in place.variables if each.kind in kinds]
        if names and self.chance(0.75):
            name = self.random.choice(names)
            return Node(kind, (name,), uses=name)
        if kind is Kind.BLOCK:
            return self.fill(kind, "[ <:n> <s> <n> <op> <n> ]", place)
        if kind is Kind.FLOAT:
            return Node(kind, (self.random.choice(FLOATS),))
        if kind in (Kind.INTEGER, Kind.NUMBER) and self.chance(0.7):
            return Node(kind, (str(self.integer()),))
        return Node(kind, (self.random.choice(FIXED_LEAVES[kind]),))

    def pick(self, kind: Kind) -> str:
        return self.random.choices(TEMPLATES[kind], self.weights[kind])[0][1]

    def expression(self, kind: Kind, place: Place) -> Node:
        self.cost += place.runs
        if place.depth <= 0 or self.cost > METHOD_BUDGET or self.chance(0.2):
            return self.leaf(kind, place)
        if kind is Kind.NUMBER and self.chance(0.3) and (call := self.call(place)):
            return call
        if self.chance(0.04) and (store := self.assignment(place, kind)):
            return Node(kind, ("(", store, ")"))
        return self.fill(kind, self.pick(kind), place)

    def call(self, place: Place) -> Node | None:
        choices = [(each, self.random.choice(["self", "self", "<o>"])) for each in self.callable]
        if self.overridden:
            choices.append((self.overridden, "super"))
        choices = [each for each in choices if each[0].cost * place.runs <= 4 * METHOD_BUDGET]
        if not choices:
            return None
        signature, receiver = self.random.choice(choices)
        call = self.fill(Kind.NUMBER, signature.template(receiver), place)
        self.cost += signature.cost * place.runs
        return call

    def assignment(self, place: Place, kind: Kind | None = None) -> Node | None:
        targets = [each for each in place.variables
                   if each.assignable and kind in (None, each.kind)]
        if not targets:
            return None
        target = self.random.choice(targets)
        value = self.expression(target.kind, replace(place, depth=place.depth - 1))
        return Node(Kind.BODY, (f"{target.name} := ", value), uses=target.name)

    def statement(self, place: Place) -> Node:
        self.cost += place.runs
        content = self.assignment(place) if self.chance(0.4) else None
        if content is None:
            spent = place.depth <= 0 or self.cost > METHOD_BUDGET
            content = self.fill(Kind.BODY, "self note: <n>" if spent else self.pick(Kind.STATEMENT),
                                place)
        return Node(Kind.STATEMENT, (content, ".\n\t"))

    def index(self, place: Place) -> Node:
        if self.chance(0.4):
            return Node(Kind.INTEGER, (str(self.random.randint(1, 4)),))
        template = self.random.choice(
            ["(<i> \\\\ 4 + 1)"] * 5 + ["((<i> bitAnd: 3) + 1)"] * 4
            + ["(<i> \\\\ (Rare ifTrue: [ 6 ] ifFalse: [ 4 ]) + 1)"])
        return self.fill(Kind.INTEGER, template, place)

    def fill(self, kind: Kind, template: str, place: Place) -> Node:
        """Arguments that the template declares are in scope to the end of their block."""
        outer = place = replace(place, depth=place.depth - 1)
        if ":error" in template:
            template = template.replace("error", self.variable(Kind.OBJECT, False).name)
        parts: list[str | Node] = []
        scope_start = 0
        declared: tuple[Variable, ...] = ()
        for position, piece in enumerate(HOLE.split(template)):
            if position % 2 == 0:
                if declared and "]" in piece:
                    scope = Node(Kind.BODY, tuple(parts[scope_start:]),
                                 binds=tuple(each.name for each in declared))
                    parts[scope_start:] = [scope]
                    declared, place = (), outer
                parts.append(piece)
            elif piece[0] == "*":
                place = replace(place, runs=place.runs * int(piece[1]))
            elif piece[0] == ":":
                declared = tuple(self.variable(HOLE_KINDS[each], False) for each in piece[1::2])
                place = replace(place, variables=place.variables + declared)
                scope_start = len(parts)
                parts.append("".join(f":{each.name} " for each in declared) + "|")
            elif piece == "s":
                count = self.random.choice([1, 1, 2] if kind is Kind.BODY else [0, 0, 1, 2])
                parts += [self.statement(place) for _ in range(count)]
            elif piece == "x":
                parts.append(self.index(place))
            elif piece in self.words:
                parts.append(self.words[piece]())
            else:
                parts.append(self.expression(HOLE_KINDS[piece], place))
        return Node(kind, tuple(parts))

    def method(self, owner: str, signature: Signature, is_entry: bool = False) -> Method:
        self.cost = self.names = 0
        variables = [Variable("i", Kind.INTEGER, False), Variable("n", Kind.NUMBER, False)]
        pattern = f"m{signature.number}: i with: n"
        if signature.takes_block:
            variables.append(Variable("k", Kind.BLOCK, False))
            pattern += " and: k"
        first_local = len(variables)
        parts: list[str | Node] = []
        for _ in range(self.random.choice([0, 1, 2, 3, 5])):
            kind = self.random.choice(LOCAL_KINDS)
            value = self.expression(kind, Place(tuple(variables), 2, 1))
            # A block that could be assigned could come to call itself.
            variables.append(self.variable(kind, kind is not Kind.BLOCK))
            parts.append(Node(Kind.STATEMENT, (f"{variables[-1].name} := ", value, ".\n\t")))
        place = Place(tuple(variables), self.random.choice([2, 3, 4]), 1)
        parts += [self.statement(place) for _ in range(self.random.randint(0, 4))]
        if is_entry:
            pattern = "run: i with: n"
            for each in self.callable[-2:]:
                call = self.fill(Kind.NUMBER, each.template("self"), place)
                parts.append(Node(Kind.STATEMENT, ("self note: ", call, ".\n\t")))
        result = self.expression(Kind.NUMBER, place)
        local_names = [each.name for each in variables[first_local:]]
        parts += [Node(Kind.STATEMENT, (f"self note: {name}.\n\t",))
                  for name in local_names if name[0] in "ifn" and self.chance(0.5)]
        signature.cost = max(signature.cost, self.cost)
        head = f"\t| {' '.join(local_names)} |\n\t" if local_names else "\t"
        return Method(owner, pattern, Node(Kind.BODY, (head, *parts, "^ ", result),
                                           binds=tuple(each.name for each in variables)))

    def program(self, most_methods: int) -> Program:
        methods = []
        for number in range(self.random.randint(1, most_methods)):
            signature = Signature(number, self.chance(0.3))
            self.overridden = None
            methods.append(self.method("A", signature))
            self.overridden = signature
            methods += [self.method(owner, signature) for owner in "BC" if self.chance(0.25)]
            self.callable.append(signature)
        self.overridden = None
        usual = Node(Kind.NUMBER, (self.random.choice(["3", "3", "0.75"]),))
        methods.append(Method("A", "usualNumber", Node(Kind.BODY, ("\t^ ", usual))))
        methods.append(self.method("A", Signature(-1, False), is_entry=True))
        return Program(tuple(methods))


def generate(seed: int, most_methods: int) -> Program:
    """Overrides and the entry come on top of that many methods."""
    return Generator(seed).program(most_methods)
