load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "compiler",
    visibility = [
        "//image:__subpackages__",
        "//tests:__subpackages__",
    ],
)
