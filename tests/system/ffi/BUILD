load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(
    name = "ffi_test",
    data = glob(["*/*.st"]) + [":libsample.so"],
    tags = ["threads"],
)

# qemu does not redirect a probe for a file into its sysroot.
system_test(
    name = "libgit2_test",
    tags = ["native"],
)

system_test(
    name = "names_test",
    data = [
        ":libnamesake1.so",
        ":libnamesake2.so",
    ],
    tags = [
        "linux",
        "nosan",
    ],
)

[
    fresnel_binary(
        name = "libnamesake%d.so" % number,
        testonly = True,
        srcs = ["namesake.c"],
        linkshared = True,
        local_defines = ["NUMBER=%d" % number],
    )
    for number in [
        1,
        2,
    ]
]

fresnel_binary(
    name = "libsample.so",
    testonly = True,
    srcs = ["sample.c"],
    linkshared = True,
    visibility = ["//tests:__subpackages__"],
)
