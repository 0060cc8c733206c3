workspace(name = "fresnel")

load("//tools:offline.bzl", "offline_rule_sets")
load("//tools:system_libraries.bzl", "system_libraries")
load("//tools/cross:toolchains.bzl", "cross_toolchains")

offline_rule_sets()

system_libraries(name = "system")

cross_toolchains(name = "cross")

register_toolchains("@cross//:all")
