load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "build",
    deps = [
        "//vm/cogit/optimizer/build/forms",
    ],
    alwayslink = True,  # The forms of primitives register themselves.
)
