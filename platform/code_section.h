// Functions that a program counter can be told to be in. A name has at most 14 characters.
#ifndef PLATFORM_CODE_SECTION_H
#define PLATFORM_CODE_SECTION_H

#include <stdint.h>

#ifdef __APPLE__
#define PLATFORM_IN_CODE_SECTION(name) \
  __attribute__((section("__TEXT,__" #name ",regular,pure_instructions"), noinline))
#define PLATFORM_SECTION_SYMBOL(edge, elf_edge, name) "section$" edge "$__TEXT$__" #name
#else
#define PLATFORM_IN_CODE_SECTION(name) __attribute__((section(#name), noinline))
#define PLATFORM_SECTION_SYMBOL(edge, elf_edge, name) "__" elf_edge "_" #name
#endif

// The linker defines both ends.
#define PLATFORM_DECLARE_CODE_SECTION(name)                                                  \
  extern const char name##_start[] __asm__(PLATFORM_SECTION_SYMBOL("start", "start", name)), \
      name##_end[] __asm__(PLATFORM_SECTION_SYMBOL("end", "stop", name))

#define PLATFORM_CODE_SECTION_CONTAINS(name, pc) \
  ((pc) >= (uintptr_t)name##_start && (pc) < (uintptr_t)name##_end)

#endif
