// A buffer of abstract instructions, and its assembly. This is the header to include.
//
//   Lir *lir = code_zone_new_lir(zone);            // once; reuse it, its buffers are kept
//   lir_reset(lir);
//   LirLabel slow = lir_new_label(lir);
//   lir_add_overflow(lir, LIR_R(0), LIR_R(1), lir_imm(8), slow);
//   lir_return(lir);
//   lir_begin_cold(lir);
//   lir_bind(lir, slow);
//   lir_jump_to(lir, lir_pointer(stub));
//   lir_end_cold(lir);
//   uint8_t *code = code_zone_install(zone, lir, owner);
//   ... code + lir_label_offset(lir, slow) ...
#ifndef VM_COGIT_LIR_LIR_H
#define VM_COGIT_LIR_LIR_H

#include <stdio.h>

#include "vm/cogit/lir/buffer.h"
#include "vm/cogit/lir/instructions.h"
#include "vm/cogit/lir/machine.h"

// The code, its pool and its direct-branch targets will lie in the given ranges: code in
// [start, start + code_size), data up to start + total_size. NULL if out of memory.
Lir *lir_create(uintptr_t start, size_t code_size, size_t total_size);
void lir_destroy(Lir *lir);
// Forgets instructions, labels and the pool; keeps the settings.
void lir_reset(Lir *lir);

// Keeps comments and offsets for lir_print_listing. Off at first.
void lir_set_listing(Lir *lir, bool on);
// Makes lir_assemble run lir_check, and abort with its message. At first on unless NDEBUG.
void lir_set_checking(Lir *lir, bool on);
// What the code may use. None at first.
static inline void lir_set_extensions(Lir *lir, LirExtensions set) { lir->extensions = set; }
static inline bool lir_has_extension(const Lir *lir, LirExtensions one) {
  return (lir->extensions & one) != 0;
}

// Shown in the listing; free when the listing is off.
#define lir_comment(lir, ...) ((lir)->listing ? lir_add_comment(lir, __VA_ARGS__) : (void)0)
void lir_add_comment(Lir *lir, const char *format, ...) __attribute__((format(printf, 2, 3)));

// NULL if every operand is legal and every label used is bound once, else the first fault.
const char *lir_check(Lir *lir);

// Lowers the instructions and chooses branch sizes. Answers the size of the code, or 0 if memory
// ran out at any time since the reset: emitting never fails by itself. Nothing may be emitted
// afterwards, and a second call only answers the size.
size_t lir_assemble(Lir *lir);
// After assembly: how many of those bytes are instructions. Constants may follow them.
size_t lir_instruction_bytes(const Lir *lir);
// After assembly. A label bound straight after a call is that call's return address.
uint32_t lir_label_offset(const Lir *lir, LirLabel label);
// Where lir_pool(0) is: in the zone's data area, 16-byte aligned. Any time before linking.
void lir_set_pool(Lir *lir, const void *pool);
// After assembly: the bytes to be placed at `address`, which is 64-byte aligned.
const uint8_t *lir_link(Lir *lir, uintptr_t address);

// After linking with the listing on: comments, abstract instructions and their machine code.
void lir_print_listing(const Lir *lir, FILE *out);

#endif
