load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "passes",
    hdrs = [
        "memory.h",
        "passes.h",
    ],
    deps = [
        ":list",
        "//vm/cogit/optimizer/ir",
    ],
)

# The command line takes their names.
fresnel_library(
    name = "list",
    srcs = [],
    hdrs = ["list.h"],
    visibility = ["//vm/cli:__subpackages__"],
)
