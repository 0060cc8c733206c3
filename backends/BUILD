# The back end of this build. Two levels, because a --define and a CPU would both match in one.
alias(
    name = "selected",
    actual = select({
        "//tools/config:interp_only": "//backends/interp_only",
        "//conditions:default": ":for_cpu",
    }),
    visibility = ["//visibility:public"],
)

alias(
    name = "for_cpu",
    actual = select({
        "//tools/config:arm64": "//backends/arm64",
        "//tools/config:riscv64": "//backends/riscv64",
        "//tools/config:x86_64": "//backends/x86_64",
        "//conditions:default": "//backends/interp_only",
    }),
)
