// Decodes any bytes, and aborts unless the result has every property that the tiers rely on.
// The first byte chooses the encoding and the kind of method.
#include "tests/fuzz/bytecode/bytecode_fuzzer.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/bytecode/sample.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))

size_t bytecode_fuzzer_branching_count;

static bool ends_path(uint8_t operation) {
  return operation == OP_JUMP || operation == OP_RETURN || operation == OP_AFTER_RETURN ||
         operation == OP_INVALID;
}

static void check_jump(const DecodedCode *code, uint32_t position) {
  const Instruction *jump = &code->instructions[position];
  REQUIRE(jump->index < code->instruction_count && jump->index >= code->first_instruction);
  const Instruction *target = &code->instructions[jump->index];
  REQUIRE(target->is_jump_target);
  REQUIRE(target->depth == jump->depth - (jump->operation != OP_JUMP));
  REQUIRE(jump->index > position || (jump->operation == OP_JUMP && target->is_loop_header));
}

static void check_instruction(const DecodedCode *code, uint32_t position, uint32_t temp_count) {
  const Instruction *instruction = &code->instructions[position];
  const uint8_t operation = instruction->operation;
  REQUIRE(operation < OP_COUNT);
  REQUIRE(instruction->depth >= temp_count && instruction->depth <= code->max_depth);
  REQUIRE(ends_path(operation) || position + 1 < code->instruction_count);
  REQUIRE(position == 0 || code->pcs[position] >= code->pcs[position - 1]);
  REQUIRE(position == 0 || !ends_path(instruction[-1].operation) || instruction->is_jump_target);
  if (operation == OP_PUSH_TEMP || operation == OP_STORE_TEMP || operation == OP_PUSH_REMOTE ||
      operation == OP_STORE_REMOTE) {
    REQUIRE(instruction->index < instruction->depth);
  }
  if (operation == OP_PUSH_FIELD || operation == OP_STORE_FIELD)
    REQUIRE(instruction->index < code->field_count);
  if (operation == OP_SEND || operation == OP_SEND_SPECIAL || operation == OP_SEND_SUPER) {
    REQUIRE(instruction[1].depth == instruction->depth - instruction->count &&
            instruction[1].depth > temp_count);
  }
  if (operation == OP_RETURN) REQUIRE(instruction->depth > temp_count);
  if (operation_is_jump(operation)) check_jump(code, position);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0 || size > SAMPLE_MAX_BYTES) return 0;
  const uint32_t argument_count = data[0] >> 3 & 3;
  const Sample sample = {.is_v3 = data[0] & 1,
                         .is_block = data[0] & 2,
                         .has_primitive = data[0] & 4,
                         .argument_count = argument_count,
                         .temp_count = argument_count + (data[0] >> 5) * (data[0] >> 5)};
  const DecodedCode code = sample_decode(sample, data + 1, size - 1);
  REQUIRE(code.first_instruction < code.instruction_count && code.max_depth <= BYTECODE_MAX_DEPTH);
  REQUIRE(code.error_temp == NO_ERROR_TEMP || code.error_temp < sample.temp_count);
  uint32_t sends = 0;
  bool branches = false;
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    check_instruction(&code, i, sample.temp_count);
    sends += operation_is_send(code.instructions[i].operation);
    branches |= operation_is_jump(code.instructions[i].operation);
  }
  REQUIRE(sends == code.site_count);
  bytecode_fuzzer_branching_count += branches;
  return 0;
}
