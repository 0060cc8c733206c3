// The back end for any other CPU. It refuses, so no code zone is made and nothing is assembled.
#include <stdlib.h>

#include "vm/cogit/lir/backend.h"

const LirMachine lir_machine = {.name = "interp_only", .c_result = LIR_NO_REG};

LirExtensions lir_machine_extensions(void) { return 0; }

const char *lir_machine_refusal(void) { return "this build has only the interpreter"; }

#pragma GCC diagnostic ignored "-Wunused-parameter"

const bool backend_has_zero_register = false;
bool backend_has_address(const LirEmitter *e, LirOperand memory, unsigned log_size) { abort(); }
bool backend_lower(LirEmitter *e, const LirInstruction *in) { abort(); }
bool backend_lower_both(LirEmitter *e, const LirInstruction *in, const LirInstruction *next) {
  abort();
}
unsigned backend_fixup_size(const LirFixup *fixup, int64_t distance) { abort(); }
void backend_fill_fixup(const LirFixup *fixup, uint8_t *hole, uintptr_t address, uintptr_t target) {
  abort();
}
void backend_fill_with_nops(uint8_t *bytes, size_t count) { abort(); }
const char *backend_register_name(LirReg reg) { abort(); }
size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
  abort();
}
