load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "forms",
    deps = [
        "//vm/cogit/optimizer/build/paths",
    ],
    alwayslink = True,  # The forms of primitives register themselves.
)
