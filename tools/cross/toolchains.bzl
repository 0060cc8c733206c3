"""Toolchains: Debian's cross compilers, the same compilers on other C libraries, and zig for macOS."""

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

# Name -> (CPU, C library); _c_library says what each is.
OTHER_C_LIBRARIES = {
    "aarch64-hardened": ("aarch64", "hardened"),
    "aarch64-musl": ("aarch64", "musl"),
    "aarch64-portable": ("aarch64", "portable"),
    "x86_64-musl": ("x86_64", "musl"),
    "x86_64-portable": ("x86_64", "portable"),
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
    link_flags = {link_flags}, link_libs = ["-lm"],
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

def _toolchain(triple, flags, link_flags = [], **fields):
    fields.update(flags = flags, link_flags = flags + link_flags)
    return _TOOLCHAIN.format(triple = triple, constraint = constraint(triple), **fields)

def debian_root(ctx, cpu):
    """What stands before /usr in the paths of this system's libraries for a CPU."""
    root = "%s/sysroots/%s-linux-gnu" % (cache_folder(ctx), cpu)
    return root if ctx.path(root).exists else ""

def _c_library(ctx, cpu, kind):
    """Answers its folders of headers, and the linker's flags."""
    cache, multiarch = cache_folder(ctx), cpu + "-linux-gnu"
    debian = "-L%s/usr/lib/%s" % (debian_root(ctx, cpu), multiarch)
    if kind == "musl":
        specs = "/usr/lib/%s-linux-musl/musl-gcc.specs" % cpu
        return ["/usr/include/%s-linux-musl" % cpu], ["-specs", specs, "-B/usr/lib/%s-linux-musl" % cpu]

    # Debian 13's start files have landing pads, without which no program is marked for BTI.
    if kind == "hardened":
        root = cache + "/machines/trixie"
        folders = ["%s/usr/lib/%s" % (root, multiarch), "%s/usr/lib/gcc/%s/14" % (root, multiarch)]
        flags = ["--sysroot=" + root, "-Wl,-z,force-bti,--fatal-warnings"]
        flags += [option + folder for folder in folders for option in ["-B", "-L"]]
        return ["%s/usr/include/%s" % (root, multiarch), root + "/usr/include"], flags

    # glibc 2.28, with a libffi and a GMP built for it. Tests also link Debian's newer cmocka.
    prefix = "%s/portable/%s" % (cache, cpu)
    root = "%s/%s-conda-linux-gnu/sysroot" % (prefix, cpu)
    flags = ["--sysroot=" + root, "-B%s/usr/lib64" % root, "-L%s/usr/lib64" % root, "-L%s/lib" % prefix]
    flags += [debian, "-Wl,--allow-shlib-undefined,--as-needed,-z,relro,-z,now"]

    # GMP is in the first folder in the tarball, and in the second after fresnel-replace.
    flags.append("-Wl,--enable-new-dtags,-rpath,$ORIGIN/../lib/fresnel:$ORIGIN/fresnel.d")
    return [root + "/usr/include"], flags

def _on_other_c_library(ctx, name, cpu, kind):
    gcc = ctx.which(cpu + "-linux-gnu-gcc")
    if not gcc:
        return ""
    includes, link_flags = _c_library(ctx, cpu, kind)
    includes = [ctx.execute([gcc, "-print-file-name=include"]).stdout.strip()] + includes
    return _toolchain(
        name,
        cpu = cpu,
        tools = {tool: str(gcc)[:-len("gcc")] + tool for tool in _TOOLS},
        includes = includes,
        # A cross compiler would look in its own C library before a sysroot.
        flags = ["-nostdinc", "-fno-canonical-system-headers"] + ["-isystem" + folder for folder in includes],
        link_flags = link_flags,
    )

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

    for name, (cpu, kind) in OTHER_C_LIBRARIES.items():
        build += _on_other_c_library(ctx, name, cpu, kind)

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
