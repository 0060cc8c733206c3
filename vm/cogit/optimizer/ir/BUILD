load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "ir",
    srcs = glob(
        ["*.c"],
        exclude = ["parser.c"],
    ),
    deps = [
        "//vm/cogit/lir",
        "//vm/runtime",
    ],
)

fresnel_library(
    name = "parser",
    testonly = True,
    srcs = ["parser.c"],
    hdrs = [],
    deps = [":ir"],
)
