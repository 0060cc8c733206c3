load("//tools:rules.bzl", "fresnel_library")

# Whoever links this also links one back end, which defines what backend.h declares.
fresnel_library(
    name = "lir",
    visibility = [
        "//backends:__subpackages__",
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
    ],
)
