load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "tiering",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
    ],
    deps = ["//vm/cogit/optimizer"],
)
