load("@rules_cc//cc:defs.bzl", "cc_library")
load(":toolchains.bzl", "LINUX", "MACOS", "OTHER_C_LIBRARIES")

package(default_visibility = ["//visibility:public"])

# A constraint of our own, so that a native build on an ARM64 host never takes the cross path.
constraint_setting(name = "triple")

[constraint_value(
    name = triple,
    constraint_setting = ":triple",
) for triple in LINUX.keys() + MACOS.keys() + OTHER_C_LIBRARIES.keys()]

[platform(
    name = "linux_" + cpu,
    constraint_values = [
        ":" + triple,
        "@platforms//cpu:" + cpu,
        "@platforms//os:linux",
    ],
) for triple, (cpu, _) in LINUX.items()]

[platform(
    name = "macos_" + cpu,
    constraint_values = [
        ":" + triple,
        "@platforms//cpu:" + cpu,
        "@platforms//os:osx",
    ],
) for triple, cpu in MACOS.items()]

[platform(
    name = "%s_%s" % (kind, cpu),
    constraint_values = [
        ":" + name,
        "@platforms//cpu:" + cpu,
        "@platforms//os:linux",
    ],
) for name, (cpu, kind) in OTHER_C_LIBRARIES.items()]

cc_library(
    name = "fortified",
    srcs = ["fortified.c"],
    tags = ["manual"],
    alwayslink = True,
)
