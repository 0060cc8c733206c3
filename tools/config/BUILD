package(default_visibility = ["//visibility:public"])

config_setting(
    name = "interp_only",
    define_values = {"jit": "off"},
)

# Bazel 4 rejects a bare constraint_value as a select() key in alias(): wrap them.
[config_setting(
    name = n,
    constraint_values = [c],
) for n, c in {
    "arm64": "@platforms//cpu:aarch64",
    "macos": "@platforms//os:osx",
    "riscv64": "@platforms//cpu:riscv64",
    "x86_64": "@platforms//cpu:x86_64",
}.items()]
