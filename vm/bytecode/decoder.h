// Decodes and verifies compiled code. It trusts nothing in the method but its size.
#ifndef VM_BYTECODE_DECODER_H_
#define VM_BYTECODE_DECODER_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/bytecode/instruction.h"

enum { NO_ERROR_TEMP = 255, DECODER_MAX_REFUSALS = 8 };

typedef struct DecodeRequest {
  Oop method;
  Oop nil_object;
  Oop special_selectors;
  bool is_block;
  uint32_t start_pc;  // Of a V3 block body; 0 for the whole method.
  uint32_t argument_count;
  uint32_t temp_count;  // Slots in use at activation.
} DecodeRequest;

// An unknown bytecode or a bad literal becomes an INVALID instruction. So does a bytecode that
// breaks the structure (a stray jump, an uneven stack), and `fault` names the first such. More than
// DECODER_MAX_REFUSALS of those make the whole code one INVALID.
typedef struct DecodedCode {
  Instruction *instructions;
  uint32_t *pcs;
  uint32_t instruction_count;
  uint32_t site_count;
  uint32_t field_count;  // One more than the highest field that it reads or writes.
  uint32_t max_depth;
  uint16_t primitive;
  uint8_t error_temp;
  uint8_t first_instruction;
  bool has_loops;
  bool uses_context;

  const char *fault;
} DecodedCode;

// Buffers that are kept from one method to the next. All zero at first.
typedef struct Decoder {
  Instruction *instructions;
  uint32_t *pcs;
  int16_t *depth_at;
  uint32_t *index_at;
  size_t capacity;
} Decoder;

// The result lives in `decoder` until its next use. False if memory is short.
bool decoder_decode(Decoder *decoder, const DecodeRequest *request, DecodedCode *code);
void decoder_release(Decoder *decoder);

// The primitive number that a method declares, or 0.
uint32_t decoder_primitive_number(Oop method);

#endif  // VM_BYTECODE_DECODER_H_
