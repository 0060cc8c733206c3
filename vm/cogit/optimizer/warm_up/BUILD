load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//vm/cogit:__subpackages__",
])

fresnel_library(
    name = "warm_up",
    deps = [
        "//platform/xxh3",
        "//vm/cogit/optimizer/deopt",
    ],
)
