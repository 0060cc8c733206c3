load("//image:images.bzl", "smalltalk_image")
load("//tools:rules.bzl", "system_tests")

SOURCES = glob(["Builtin-Tests/*.st"])

smalltalk_image(
    name = "tests_v3",
    srcs = SOURCES,
    bytecodes = "v3",
)

system_tests(
    data = SOURCES + [
        ":tests_v3",
        "//image:kernel",
    ],
)
