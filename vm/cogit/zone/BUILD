load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "zone",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
    ],
    deps = [
        "//backends:selected",
        "//platform",
        "//vm/cogit/lir",
    ],
)
