load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "cogit",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
        "//vm/insight:__subpackages__",
    ],
    deps = [
        "//platform",
        "//vm/cogit/lir",
        "//vm/cogit/zone",
        "//vm/runtime",
    ],
)
