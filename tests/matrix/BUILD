load("//image:images.bzl", "smalltalk_image")
load("//tools:rules.bzl", "system_test")

[smalltalk_image(
    name = bytecodes,
    srcs = ["//tests/conformance:sources"],
    bytecodes = bytecodes,
    visibility = ["//tests:__subpackages__"],
) for bytecodes in [
    "sista",
    "v3",
]]

# The conformance suite, in each tier and under each kind of stress.
#
# Name: (rounds of each test, the same on a slow build, what --stats must show, options, tags).
# A build without compilers leaves out "jit", and only qemu can change pages and addresses.
VARIANTS = {
    "interpreter": (20, 2, "interpreter", "--tier=interpreter", []),
    "baseline": (
        300,
        2,
        "baseline",
        "--tier=baseline",
        ["jit"],
    ),
    "optimizing": (
        2500,
        30,
        "optimizing",
        "--stress=in-line",
        ["jit"],
    ),
    "compile-thread": (
        400,
        30,
        "threaded",
        "",
        [
            "jit",
            "threads",
        ],
    ),
    "compile-at-once": (
        20,
        10,
        "optimizing",
        "--stress=compile,optimize",
        ["jit"],
    ),
    "old-cpu": (
        20,
        2,
        "optimizing",
        "--stress=optimize,old-cpu",
        ["jit"],
    ),
    "deoptimize": (
        20,
        10,
        "deoptimizing",
        "--stress=optimize,deoptimize",
        ["jit"],
    ),
    "interleave": (
        20,
        6,
        "interleaving",
        "--stress=optimize,interleave",
        ["jit"],
    ),
    "effects": (3, 1, "effects", "--tier=interpreter --stress=effects", []),
    "collect-often": (3, 1, "any", "--stress=gc:20000", []),
    "cycles": (
        20,
        4,
        "any",
        "--stress=cycles,verify,optimize",
        ["jit"],
    ),
    "tiny-spaces": (3, 2, "any", "--stress=tiny-code,tiny-stacks,events,compile", []),
    "all-stress": (
        4,
        2,
        "any",
        "--stress=all,gc:50000",
        ["jit"],
    ),
    "v3-bytecodes": (20, 2, "any", "--stress=compile,optimize", []),
    "16k-pages": (
        2,
        2,
        "any",
        "QEMU_PAGESIZE=16384 --stress=compile",
        [
            "emulated",
            "large_pages",
        ],
    ),
    "64k-pages": (
        2,
        2,
        "any",
        "QEMU_PAGESIZE=65536 --stress=compile",
        [
            "emulated",
            "large_pages",
        ],
    ),
    "39-bit-addresses": (
        2,
        2,
        "any",
        "QEMU_RESERVED_VA=0x4000000000 --stress=compile",
        [
            "emulated",
            "jit",
        ],
    ),
}

[system_test(
    name = name,
    size = "large",
    srcs = ["conformance.sh"],
    args = [
        "v3" if name == "v3-bytecodes" else "sista",
        str(rounds),
        str(slow_rounds),
        evidence,
        options,
    ],
    data = [
        ":sista",
        ":v3",
    ],
    tags = tags,
) for name, (rounds, slow_rounds, evidence, options, tags) in VARIANTS.items()]
