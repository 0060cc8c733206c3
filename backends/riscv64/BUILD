load("//tools:rules.bzl", "fresnel_library")

# Always linked, because the assembler that it depends on calls back into it.
fresnel_library(
    name = "riscv64",
    visibility = [
        "//backends:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//backends/capstone",
        "//vm/cogit/lir",
    ],
    alwayslink = True,
)
