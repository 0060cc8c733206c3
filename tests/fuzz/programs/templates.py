"""What programs are made of: for each kind of node, weighted pieces of source.

A template names its holes: <i> integer, <f> float, <n> either, <b> boolean, <o> object, <a> array
of four numbers, <y> four bytes, <p> point, <k> block of a number, <v> any of these. In capitals
they prefer a variable. <s> is statements, <x> an index, <c> a non-zero constant, <h> a shift,
<op> + or -, <cmp> a comparison and <any> a choice for the runtime. <:i> and <:n> declare a block's
argument, and <*N> says that what follows runs N times. The variables that a template declares by
name are those of OWN_NAME in generate.py, and get a number.

Only what stands under `Rare` may outlast one run of a program.
"""

from tree import PREFIX, Kind

Templates = dict[Kind, list[tuple[int, str]]]

PLAIN: Templates = {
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
        (1, "(Rare ifTrue: [ self divide: <i> by: 0 times: <i> \\\\ 2 ] "
            "ifFalse: [ self divide: <i> by: <c> times: 3 ])"),
    ],
    Kind.FLOAT: [
        (6, "(<f> <op> <n>)"), (3, "(<n> <op> <f>)"), (5, "(<f> * <f>)"), (2, "(<i> * <f>)"),
        (2, "(<n> / (<f> abs + 0.5))"), (3, "<n> asFloat"), (1, "<f> abs sqrt"),
        (1, "<f> negated"), (1, "(<f> max: <f>)"), (1, "Held"),
        (2, "(<b> ifTrue: [ <f> ] ifFalse: [ <f> ])"),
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

IDENTITY: Templates = {
    Kind.BOOLEAN: [
        (6, "(<F> == <F>)"), (3, "(<N> == <N>)"), (2, "(<f> ~~ <f>)"), (3, "(<V> == <V>)"),
        (1, "(<A> == <A>)"), (1, "(<K> == <K>)"), (1, "(<P> == <P>)"), (1, "<V> isReadOnlyObject"),
    ],
    Kind.FLOAT: [(6, "<F>"), (3, "(<b> ifTrue: [ <F> ] ifFalse: [ <f> ])"), (2, "(<F> * 2.0)")],
    Kind.STATEMENT: [
        (6, "self note: <V>"), (3, "self note: <F> == <F>"), (2, "self noteHashOf: <V> and: <V>"),
        (3, "self changeInPlace: <N>"), (1, "self changeWordsOf: <F>"), (2, "amount := <F>"),
        (1, "Rare ifTrue: [ self replace: <F> by: <f> ]"), (1, "self lock: <V> if: Rare"),
    ],
}

CLOSURES: Templates = {
    Kind.BLOCK: [
        (2, "(self edit: <k> receiver: <o>)"), (2, "(self edit: <k> copiedNumbers: <i>)"),
        (2, "(self edit: <k> sharedNumbers: <i>)"), (1, "(self lockVectorsOf: <k> if: <b>)"),
        (1, "(self disturbBlock: <k> by: <any> if: <b>)"),
    ],
    Kind.NUMBER: [(10, "(<k> value: <n>)"), (3, "(self twice: <*2><K> on: <n>)")],
    Kind.STATEMENT: [
        (2, "self edit: <K> receiver: <o>"), (2, "self edit: <K> copiedNumbers: <i>"),
        (2, "self edit: <K> sharedNumbers: <i>"), (3, "self lockVectorsOf: <K> if: Rare"),
        (2, "self disturbBlock: <K> by: <any> if: Rare"), (1, "self note: <K> outerContext"),
        (1, "self editRunningBlock: <o> if: <b>"),
    ],
}

SHAPES: Templates = {
    Kind.STATEMENT: [
        (3, "self estrange: self by: <any> if: Rare. table := nil. "
            "Rare ifTrue: [ ProgramRunner field: 4 wasReachedIn: self ]"),
        (1, "self estrange: self by: <any> if: Rare"), (4, "self estrange: <O> by: <any> if: Rare"),
        (2, "self estrange: <A> by: <any> if: Rare"), (3, "<O> count: <i> amount: <n>"),
        (8, "(self reshape: <O> by: <any> if: Rare) count: <i> amount: <n>"),
    ],
}

# From 3 or 4 on the usual runs, with no branch for the optimiser to leave out.
LIMIT = "(<I> \\\\ 2 + 3 + Excess)"
READS = ["(table at: 2)", "link count", "(link table at: 1)", "amount + 0.5", "link link amount",
         "(count := count)", "(table at: 3 put: 3)"]
LOOPS: Templates = {
    Kind.NUMBER: [(3, "(self descend: <i> \\\\ 5 from: <n> to: <i> on: <o>)")],
    Kind.STATEMENT: [
        (4, f"1 to: {LIMIT} do: [ :each | <*4>self note: (<A> at: each). <s> ]"),
        (3, f"self table. 1 to: {LIMIT} do: [ :each | <*4>table at: each put: <n>. <s> ]"),
        (2, f"2 to: {LIMIT} + 1 do: [ :each | <*4><s> self note: (<O> table at: each - 1) ]"),
        (2, f"{LIMIT} to: 1 - Excess by: -1 do: [ :each | <*4><A> at: each put: <n>. <s> ]"),
        (2, f"0 to: {LIMIT} - 1 do: [ :each | <*4>self note: (<Y> at: each + 1). <s> ]"),
        (1, "1 to: 9 do: [ :each | <*4>self note: (<A> at: each). each > 3 ifTrue: [ ^ <n> ] ]"),
        (1, "[ | turns | turns := 1. [ <*4>turns < (<I> \\\\ 1 + 5) ] whileTrue: [ <*4>"
            "self note: (<A> at: turns). <s> turns := turns + (1 + Excess) ] ] value"),
        (1, f"1152921504606846970 + Excess to: 1152921504606846971 + {LIMIT} "
            "do: [ :each | <*5>self note: each + 1 ]"),
        (2, f"[ | dead twin | 1 to: {LIMIT} do: [ :each | <*4><b> ifTrue: [ dead := <f> * <f> ]. "
            "<s> ]. self noteStackIf: Rare. Rare ifTrue: [ self note: dead ] ] value"),
        (2, "[ | dead twin | <b> ifTrue: [ dead := <f> * <f> ]. <b> ifTrue: [ twin := dead ]. <s> "
            "Rare ifTrue: [ self note: dead; note: dead == twin ] ] value"),
        (2, f"[ | dead | 1 to: {LIMIT} do: [ :each | <*4>self note: (self countOf: dead if: Rare & "
            "(each > 1)). (Rare and: [ each = 1 ]) ifTrue: [ dead := <o> ] ]. "
            "self note: (self countOf: <O> if: true) ] value"),
        (3, "self note: ((self perform: #among:or: withArguments: { <a>. <o> }) "
            "ifNotNil: [ :seen | seen isString ])"),
        (2, "table := <a>"), (4, "self rewrite: <O> by: <any> if: Rare"),
        *((1, f"self table. self preempt: [ | turns seen | turns := 0. [ turns < 5 ] whileTrue: [ "
              f"turns := turns + (Gate at: 1). seen := {read} ]. seen ] by: <any> if: Rare")
          for read in READS),
    ],
}

# Floats that a loop sums in a field, while other code comes to see or change it.
SUMMED = ["amount := amount <op> <F>", "amount := <F> <op> (amount * 0.5)", "<O> add: <F>",
          "amount := amount <op> (each * <F>). <O> add: <F>",
          "<b> ifTrue: [ amount := amount <op> <f> ]. self note: <O> amount",
          "<O> add: (<A> at: each) * 0.5. link add: 0.25",
          "1 to: each do: [ :turns | <*2>self add: <F> ]. link add: <F>",
          "self add: <F>. <b> ifTrue: [ ^ amount ]", "self add: <f>. <s>",
          "[ :seen | self add: <F>. self note: (<A> at: each). "
          "Rare ifTrue: [ self note: seen == amount; note: seen ] ] value: amount"]
SUMS: Templates = {
    Kind.STATEMENT: [
        *((2, f"amount := <F>. 1 to: {LIMIT} do: [ :each | <*4>{body} ]. self note: amount")
          for body in SUMMED),
        *((1, f"1 to: <I> \\\\ 5 do: [ :each | <*4>{body} ]") for body in SUMMED[:4]),
        (2, "[ :twin | twin at: 2 put: <F>; at: 2 put: (twin at: 2) <op> <f>. "
            "self note: (twin at: 2) ] value: <A>"),
        (2, "amount := 0.5. self preempt: [ | turns | turns := 0. [ turns < 5 ] whileTrue: [ "
            "turns := turns + (Gate at: 1). amount := amount * 1.0 ]. amount ] "
            "by: <any> if: Rare"),
    ],
}


def checked_send(receiver: str, selector: str, argument: str) -> str:
    """All tiers may take one wrong short cut. perform: takes none, so it is the judge."""
    exempt = "l class == SmallInteger and: [ r class == SmallInteger ]"
    direct, performed = f"(l {selector} r)", f"(l perform: #{selector} with: r)"
    if argument == "nil":
        direct, performed = f"l {selector}", f"(l perform: #{selector})"
    return (f"([ :l :r | self from: Detours sent: {direct} at: Detours performed: {performed} "
            f"at: Detours unless: ({'false' if selector == '@' else exempt}) ] "
            f"value: {receiver} value: {argument})")


CHECKED_SENDS = [
    *((2, checked_send("<n>", each, "<n>")) for each in "+ - @".split()),
    *((1, checked_send("<n>", each, "<n>")) for each in "< <= > >= = ~=".split()),
    (2, checked_send("<f>", "*", "<f>")), (1, checked_send("<n>", "/", "4.0")),
    (1, checked_send("<a>", "at:", "<x>")), (1, checked_send("<y>", "at:", "<x>")),
    (1, checked_send("<a>", "size", "nil")), (1, checked_send("<p>", "x", "nil")),
    (1, checked_send("[ :z | z ]", "value:", "<n>")),
]
KERNEL: Templates = {
    Kind.STATEMENT: [(4, "self redefineKernelBy: <any> if: Rare"),
                     *((weight, f"self note: {send}") for weight, send in CHECKED_SENDS)],
}

# Name: its templates, and the share of programs that have them.
FAMILIES = {"identity": (IDENTITY, 0.5), "closures": (CLOSURES, 0.3), "shapes": (SHAPES, 0.15),
            "kernel": (KERNEL, 0.08), "loops": (LOOPS, 0.5), "sums": (SUMS, 0.25)}
