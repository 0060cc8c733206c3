"""The system's libraries: @system//:NAME links one, @system//:NAME_headers only declares it."""

load("//tools/cross:toolchains.bzl", "CACHE_VARIABLES", "MACOS", "OTHER_C_LIBRARIES", "cache_folder", "constraint", "debian_root")

# Name -> (linker flags, entries of the include folder)
_LIBRARIES = {
    "capstone": (["-lcapstone"], ["capstone"]),
    "cjson": (["-lcjson"], ["cjson"]),
    "cmocka": (["-lcmocka"], ["cmocka.h"]),
    "ffi": (["-lffi"], ["ffi.h", "ffitarget.h"]),
    "gmp": (["-lgmp"], ["gmp.h"]),
    "jpeg": (["-ljpeg"], ["jconfig.h", "jerror.h", "jmorecfg.h", "jpeglib.h"]),
    "openssl": (["-lssl", "-lcrypto"], ["openssl"]),
    "sdl2": (["-lSDL2"], ["SDL2"]),
    "xxhash": (["-lxxhash"], ["xxhash.h"]),
    "zlib": (["-lz"], ["zconf.h", "zlib.h"]),
    "zydis": (["-lZydis"], ["Zycore", "Zydis"]),
}

def _header_set(ctx, name, folders):
    """Links our libraries' headers, and no others, from each folder; answers a rule for them."""
    includes = []
    for index, folder in enumerate(folders):
        includes.append("%s/%d" % (name, index))
        for _, entries in _LIBRARIES.values():
            for entry in entries:
                if ctx.path(folder + "/" + entry).exists:
                    ctx.symlink(folder + "/" + entry, includes[-1] + "/" + entry)
    rule = 'cc_library(name = "%s", hdrs = glob(["%s/**/*.h"], allow_empty = True), includes = %r)\n'
    return rule % (name, name, includes)

_MACOS_STUB = """--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '/usr/local/lib/lib%s.dylib'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
"""

def _macos_stubs(ctx):
    """Describes the libraries that the VM and its tests link, so that any other missing symbol is an error."""
    for name in ["cmocka", "ffi", "gmp"] if ctx.os.name == "linux" else []:
        listing = ctx.execute(["sh", "-c", 'nm -D --defined-only "$(cc -print-file-name=lib%s.so)"' % name])
        symbols = ["_" + line.split(" ")[-1].split("@")[0] for line in listing.stdout.splitlines()]
        ctx.file("macos/lib%s.tbd" % name, _MACOS_STUB % (name, ", ".join(symbols)))
    return "-L%s" % ctx.path("macos")

def _homebrew_prefixes(ctx):
    brew = ctx.which("brew")
    if not brew or not ctx.os.name.startswith("mac"):
        return []
    prefix = ctx.execute([brew, "--prefix"]).stdout.strip()
    return [prefix + "/opt/libffi", prefix + "/opt/openssl@3", prefix]

def _is_checked_compiler(ctx):
    """Whether it is one of Debian 12's, in which the checks find no warning. Others' stop no build."""
    version = ctx.execute([ctx.os.environ.get("CC", "gcc"), "--version"]).stdout
    return "(Debian 12." in version or "Debian clang version 19." in version

def _impl(ctx):
    ctx.file("compiler.bzl", "IS_CHECKED_COMPILER = %s\n" % _is_checked_compiler(ctx))
    build = 'load("@rules_cc//cc:defs.bzl", "cc_library")\n'
    build += 'package(default_visibility = ["//visibility:public"])\n'

    # On Linux the compiler finds everything unaided, natively or in its sysroot.
    prefixes = _homebrew_prefixes(ctx)
    build += _header_set(ctx, "host", [prefix + "/include" for prefix in prefixes])
    headers = {"//conditions:default": [":host"]}

    # Other systems borrow Debian's headers for the same CPU, after their own.
    borrowers = [(triple, (cpu, "macos")) for triple, cpu in MACOS.items()] + OTHER_C_LIBRARIES.items()
    for triple, (cpu, kind) in borrowers:
        include = debian_root(ctx, cpu) + "/usr/include"
        own = ["%s/portable/%s/include" % (cache_folder(ctx), cpu)] if kind == "portable" else []
        build += _header_set(ctx, triple, own + [include, "%s/%s-linux-gnu" % (include, cpu)])
        headers[constraint(triple)] = [":" + triple] + ([constraint("fortified")] if kind == "musl" else [])

    stubs = _macos_stubs(ctx)
    for name, (flags, _) in _LIBRARIES.items():
        link = {constraint(triple): [stubs] + flags for triple in MACOS}
        for triple, (cpu, kind) in OTHER_C_LIBRARIES.items():
            if kind == "portable" and name == "ffi":  # Systems differ in its file's name.
                link[constraint(triple)] = ["-l:libffi.a"]
            elif kind == "musl" and name in ["ffi", "gmp"]:  # Debian has none that is built for musl.
                link[constraint(triple)] = ["%s/usr/lib/%s-linux-gnu/lib%s.a" % (debian_root(ctx, cpu), cpu, name)]
        link["//conditions:default"] = ["-L%s/lib" % prefix for prefix in prefixes] + flags
        build += 'cc_library(name = "%s_headers", deps = select(%r))\n' % (name, headers)
        build += 'cc_library(name = "{0}", deps = [":{0}_headers"], linkopts = select({1}))\n'.format(name, link)
    ctx.file("BUILD", build)

system_libraries = repository_rule(_impl, environ = CACHE_VARIABLES + ["CC"], local = True)
