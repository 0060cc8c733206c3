load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "optimizer",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
    ],
    deps = [
        "//vm/cogit/optimizer/build",
        "//vm/cogit/optimizer/codegen",
        "//vm/cogit/optimizer/passes",
    ],
)
