load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit/optimizer:__subpackages__",
])

fresnel_library(
    name = "codegen",
    deps = [
        "//vm/cogit/objects",
        "//vm/cogit/optimizer/broker",
    ],
)
