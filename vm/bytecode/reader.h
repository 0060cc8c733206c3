// The part of decoding that knows an encoding: one bytecode, with its prefixes, at a time.
#ifndef VM_BYTECODE_READER_H_
#define VM_BYTECODE_READER_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/bytecode/decoder.h"

typedef struct Reader {
  const DecodeRequest *request;
  const uint8_t *bytes;
  uint32_t offset;  // Into `bytes`; a pc is an offset plus one.
  uint32_t end;
  bool ran_out;
} Reader;

typedef enum ReturnKind { RETURN_NONE, RETURN_METHOD, RETURN_BLOCK } ReturnKind;

// An instruction, a return, or a push followed by a return.
typedef struct Bytecode {
  Instruction instruction;  // NOP before a plain return.
  ReturnKind then_return;
  int64_t distance;  // Of a jump, or the length of a V3 block body.
} Bytecode;

Bytecode reader_next_sista(Reader *reader);
Bytecode reader_next_v3(Reader *reader);

static inline uint32_t reader_byte(Reader *reader) {
  if (reader->offset >= reader->end) {
    reader->ran_out = true;
    return 0;
  }
  return reader->bytes[reader->offset++];
}

static inline Bytecode bytecode_plain(Operation operation) {
  return (Bytecode){.instruction = {.operation = (uint8_t)operation}};
}

static inline Bytecode bytecode_indexed(Operation operation, uint32_t index, uint32_t count) {
  return (Bytecode){
      .instruction = {.operation = (uint8_t)operation, .index = index, .count = (uint8_t)count}};
}

static inline Bytecode bytecode_constant(Oop value) {
  return (Bytecode){.instruction = {.operation = OP_PUSH_CONSTANT, .literal = value}};
}

static inline Bytecode bytecode_popping(Bytecode store, bool pops) {
  store.instruction.pops = pops;
  return store;
}

static inline Bytecode bytecode_returning(Bytecode push, ReturnKind kind) {
  push.then_return = kind;
  return push;
}

static inline Bytecode bytecode_jump(Operation operation, int64_t distance) {
  return (Bytecode){.instruction = {.operation = (uint8_t)operation}, .distance = distance};
}

// self, true, false, nil: both sets number them so.
Bytecode bytecode_pseudo_variable(const Reader *reader, uint32_t which);
// Any operation that takes a literal. INVALID if that is missing, or unfit for the operation.
Bytecode bytecode_with_literal(const Reader *reader, Operation operation, uint64_t literal_index,
                               uint64_t count);
// The long forms, with which Context's own methods reach their fields.
Bytecode bytecode_long_field(bool is_store, uint64_t index);
Bytecode bytecode_special_send(const Reader *reader, uint32_t which);
Bytecode bytecode_new_array(uint32_t operand);

#endif  // VM_BYTECODE_READER_H_
