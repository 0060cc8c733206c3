load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "broker",
    deps = [
        "//vm/cogit/optimizer/warm_up",
    ],
)
