"""Toolchains for the Debian cross compilers on PATH, and for macOS through zig."""

# GNU triple -> (@platforms//cpu value, emulator)
LINUX = {
    "aarch64-linux-gnu": ("aarch64", "qemu-aarch64"),
    "powerpc64le-linux-gnu": ("ppc", "qemu-ppc64le"),
    "riscv64-linux-gnu": ("riscv64", "qemu-riscv64"),
}

# zig target -> @platforms//cpu value
MACOS = {
    "aarch64-macos": "aarch64",
    "x86_64-macos": "x86_64",
}

CACHE_VARIABLES = ["FRESNEL_CACHE", "HOME", "XDG_CACHE_HOME"]

def cache_folder(ctx):
    """Where ./dev keeps sysroots and tools."""
    env = ctx.os.environ
    return env.get("FRESNEL_CACHE") or env.get("XDG_CACHE_HOME", env.get("HOME", "") + "/.cache") + "/fresnel"

def constraint(triple):
    """The label of a triple's constraint, as an external repository must spell it."""
    label = str(Label("//tools/cross:" + triple))
    return label if label.startswith("@") else "@" + label  # Bazel 4 leaves the @ out

_HEAD = """load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
filegroup(name = "none")
exports_files(glob(["*-run.sh"], allow_empty = True))
"""

_TOOLCHAIN = """
cc_toolchain_config(
    name = "{triple}-config", cpu = "{cpu}", compiler = "gcc", toolchain_identifier = "{triple}",
    host_system_name = "local", target_system_name = "{triple}", target_libc = "glibc",
    abi_version = "local", abi_libc_version = "local",
    tool_paths = {tools}, cxx_builtin_include_directories = {includes},
    compile_flags = {flags}, dbg_compile_flags = ["-g"],
    opt_compile_flags = ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"],
    link_flags = {flags}, link_libs = ["-lm"],
)
cc_toolchain(
    name = "{triple}-cc", toolchain_config = ":{triple}-config", all_files = ":none",
    compiler_files = ":none", dwp_files = ":none", linker_files = ":none", objcopy_files = ":none",
    strip_files = ":none",
)
toolchain(
    name = "{triple}", toolchain = ":{triple}-cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    target_compatible_with = ["{constraint}"],
)
"""

# For --run_under: a foreign program goes to qemu, and a script learns of qemu through $RUN.
_RUNNER = """#!/bin/sh
export QEMU_LD_PREFIX='{root}' RUN={qemu}
case $(head -c 2 "$1") in
'#!') exec "$@" ;;
*) exec {qemu} "$@" ;;
esac
"""

# zig knows an archive only by its suffix, and Bazel names those that are linked whole *.lo.
_ZIG = """#!/bin/bash
export ZIG_GLOBAL_CACHE_DIR='{cache}/zig' ZIG_LOCAL_CACHE_DIR='{cache}/zig'
if [ '{command}' != ar ] && [[ $1 == @* ]]; then
  mapfile -t words <"${{1#@}}"
  for i in "${{!words[@]}}"; do
    if [[ ${{words[i]}} == *.lo ]]; then ln -f "${{words[i]}}" "${{words[i]}}.a" && words[i]+=.a; fi
  done
  set -- "${{words[@]}}"
fi
exec '{zig}' {command} "$@"
"""

_TOOLS = ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]

def _toolchain(triple, **fields):
    return _TOOLCHAIN.format(triple = triple, constraint = constraint(triple), **fields)

def _impl(ctx):
    cache = cache_folder(ctx)
    build = _HEAD
    for triple, (cpu, qemu) in LINUX.items():
        gcc = ctx.which(triple + "-gcc")
        if not gcc:
            continue
        root = "%s/sysroots/%s" % (cache, triple)
        ctx.file(triple + "-run.sh", _RUNNER.format(root = root, qemu = qemu))
        build += _toolchain(
            triple,
            cpu = cpu,
            tools = {name: "%s/%s-%s" % (gcc.dirname, triple, name) for name in _TOOLS},
            includes = ["/usr/lib/gcc-cross/" + triple, "/usr/%s/include" % triple, root + "/usr/include"],
            flags = ["--sysroot=" + root],
        )

    zig = ctx.path(cache + "/conda/zig/bin/zig")
    zig = zig if zig.exists else ctx.which("zig")
    for triple, cpu in MACOS.items() if zig else []:
        tools = {name: "/bin/false" for name in _TOOLS}
        for name, command in {"ar": "ar", "gcc": "cc -target " + triple}.items():
            script = "%s-%s.sh" % (triple, name)
            ctx.file(script, _ZIG.format(cache = cache, zig = zig, command = command))
            tools[name] = str(ctx.path(script))
        folder = zig.realpath.dirname
        includes = [str(folder.dirname) + "/lib/zig", str(folder) + "/lib"]
        build += _toolchain(triple, cpu = cpu, tools = tools, includes = includes, flags = [])
    ctx.file("BUILD", build)

cross_toolchains = repository_rule(_impl, environ = CACHE_VARIABLES, local = True)
