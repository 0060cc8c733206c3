load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "jpeg",
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        "//platform",
        "//vm/plugins/surface",
        "//vm/primitives:support",
        "@system//:jpeg_headers",
    ],
    alwayslink = True,
)
