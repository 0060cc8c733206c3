load("//tools:rules.bzl", "fresnel_library", "unit_test")

fresnel_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
    deps = ["//vm/cogit/lir"],
)

unit_test(
    name = "execution_test",
    deps = [
        ":model",
        "//vm/cogit/zone",
    ],
)

# Apple's linker cannot wrap a symbol.
unit_test(
    name = "zone_test",
    linkopts = ["-Wl,--wrap=mprotect,--wrap=code_pages_flush,--wrap=__clear_cache,--wrap=__riscv_flush_icache"],
    target_compatible_with = ["@platforms//os:linux"],
    deps = [
        ":model",
        "//vm/cogit/zone",
    ],
)

# These execute nothing, so one run on the host covers each back end.
[unit_test(
    name = name,
    srcs = [
        "encoding.c",
        "encoding.h",
        name + ".c",
    ],
    tags = ["native"],
    deps = [
        ":model",
        "//backends/" + backend,
    ],
) for name, backend in [
    ("arm64_encoding_test", "arm64"),
    ("lir_test", "arm64"),
    ("x86_64_encoding_test", "x86_64"),
]]

# Capstone reads RISC-V from version 5 on, which that build's libraries have and the host may lack.
unit_test(
    name = "riscv64_encoding_test",
    srcs = [
        "encoding.c",
        "encoding.h",
        "riscv64_encoding_test.c",
    ],
    target_compatible_with = ["@platforms//cpu:riscv64"],
    deps = [
        ":model",
        "//backends/riscv64",
    ],
)
