#!/bin/bash
# A library that cannot be loaded is named once, with what to install, and the image goes on.
source tests/system/lib.sh

library=$ROOT/tests/system/cli/replace_library.so
if [ -n "$RUN" ]; then preload=QEMU_SET_ENV=LD_PRELOAD=$library; else preload=LD_PRELOAD=$library; fi
export STAND_IN=/absent.so

# expect_notice STEM PACKAGE CAUSE ARGUMENT...
expect_notice() {
  run env "$preload" REPLACED="$1" fresnel "${@:4}"
  expect_equal 1 "$(grep -c "needs $1[^ ]*\.so\..*$3.*Install $2" <<<"$stderr")"
}

# twice MODULE PRIMITIVE: an expression that calls it twice. It answers false if it fails.
twice() { echo "Object compile: 'try <primitive: ''$2'' module: ''$1''> ^ false'. 1 try | 2 try"; }

# expect_absent STEM PACKAGE CAUSE MODULE PRIMITIVE
expect_absent() {
  expect_notice "${@:1:3}" eval "$(twice "${@:4}")"
  expect_equal false "$stdout"
}

expect_absent libssl libssl "No such file" SqueakSSL primitiveCreate
expect_absent libcrypto libssl "No such file" MD5Plugin primitivePluginAvailable
expect_notice libcjson libcjson "No such file" compare a.json b.json
expect_notice libz zlib "No such file" eval "Object compile: 'a: a b: b c: c d: d
  <primitive: ''primitiveUpdateAdler32'' module: ''ZipPlugin''> ^ 0'. 1 a: 1 b: 1 c: 1 d: #[ 1 ]"
display=$(twice SDL2DisplayPlugin primitiveHasDisplayPlugin)
expect_notice libSDL2 libsdl2 "No such file" eval -- "$display \"" --interactive '"'
expect_output false env "$preload" REPLACED=libSDL2 fresnel eval "$display"
expect_equal "" "$stderr"
expect_absent libjpeg libjpeg "No such file" JPEGReadWriter2Plugin primJPEGPluginIsPresent
STAND_IN=$library expect_absent libjpeg libjpeg "another version" JPEGReadWriter2Plugin primJPEGPluginIsPresent
STAND_IN=$library expect_absent libssl libssl "undefined symbol" SqueakSSL primitiveCreate

case $(fresnel --version) in
*"Back end: x86_64"*) disassembler=(libZydis libzydis) ;;
*"Back end: arm64"* | *"Back end: riscv64"*) disassembler=(libcapstone libcapstone) ;;
*) exit 0 ;;
esac
expect_notice "${disassembler[@]}" "No such file" --disassemble='Integer>>benchFib' eval '20 benchFib'
expect_contains 21891 "$stdout"
