load("//tools:rules.bzl", "fresnel_library")

# Always linked, because the assembler that it depends on calls back into it.
fresnel_library(
    name = "interp_only",
    visibility = [
        "//backends:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//vm/cogit/lir",
    ],
    alwayslink = True,
)
