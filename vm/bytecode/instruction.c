#include "vm/bytecode/instruction.h"

const char *operation_name(uint8_t operation) {
  static const char *const names[] = {
#define X(name, text) text,
      BYTECODE_OPERATIONS(X)
#undef X
  };
  return names[operation];
}
