// One forward pass suffices: a loop is entered at its top, so every instruction's depth is known
// from its predecessor or from an earlier jump by the time the pass reaches it.
//
// A fault in the structure may lie where control never comes: Pharo 11 ends some methods with a
// send that does not return, and their trailers follow it. So the bytecode at fault is refused and
// the pass starts again, which also drops whatever only that bytecode led to.
#include "vm/bytecode/decoder.h"

#include <stdlib.h>

#include "vm/bytecode/reader.h"

enum { UNREACHED = -1, MAX_CODE_BYTES = 1 << 24, MAX_INSTRUCTIONS_PER_BYTE = 3 };
#define NOT_AN_INSTRUCTION UINT32_MAX

// The offsets of the bytecodes that decode as INVALID. Each costs a pass, hence the limit.
typedef struct Refusals {
  uint32_t offsets[DECODER_MAX_REFUSALS];
  uint32_t count;
} Refusals;

// Offsets into depth_at and index_at count from `start`.
typedef struct Pass {
  Decoder *decoder;
  DecodedCode *code;
  Reader reader;
  const Refusals *refusals;
  uint32_t culprit;  // The offset of the bytecode to blame for a fault, if any.
  uint32_t start;
  uint32_t furthest_target;
  int32_t depth;
} Pass;

typedef struct StackEffect {
  int32_t reads;
  int32_t leaves;
} StackEffect;

static StackEffect effect_of(const Instruction *instruction) {
  const int32_t count = instruction->count;
  switch ((Operation)instruction->operation) {
    case OP_PUSH_SELF ... OP_PUSH_NEW_ARRAY:
      return (StackEffect){0, 1};
    case OP_POP_INTO_ARRAY:
    case OP_PUSH_V3_CLOSURE:
      return (StackEffect){count, 1};
    case OP_PUSH_CLOSURE:
      return (StackEffect){count + ((instruction->index & CLOSURE_RECEIVER_ON_STACK) != 0), 1};
    case OP_DUPLICATE:
      return (StackEffect){1, 2};
    case OP_STORE_TEMP ... OP_STORE_REMOTE:
      return (StackEffect){1, instruction->pops ? 0 : 1};
    case OP_SEND ... OP_SEND_SUPER:
      return (StackEffect){count + 1, 1};
    case OP_SEND_DIRECTED_SUPER:
      return (StackEffect){count + 2, 1};
    case OP_IDENTICAL ... OP_NOT_IDENTICAL:
      return (StackEffect){2, 1};
    case OP_CLASS:
    case OP_RETURN ... OP_RETURN_FROM_HOME:
      return (StackEffect){1, 1};
    case OP_POP:
    case OP_JUMP_IF_TRUE ... OP_JUMP_IF_FALSE:
      return (StackEffect){1, 0};
    default:
      return (StackEffect){0, 0};
  }
}

static bool names_a_slot(uint8_t operation) {
  return operation == OP_PUSH_TEMP || operation == OP_STORE_TEMP || operation == OP_PUSH_REMOTE ||
         operation == OP_STORE_REMOTE;
}

static void note_features(DecodedCode *code, const Instruction *instruction) {
  const uint8_t operation = instruction->operation;
  if (operation_is_send(operation)) code->site_count++;
  if (operation == OP_PUSH_CONTEXT) code->uses_context = true;
  const bool is_context_field =
      operation == OP_PUSH_CONTEXT_FIELD || operation == OP_STORE_CONTEXT_FIELD;

  if ((is_context_field || operation == OP_PUSH_FIELD || operation == OP_STORE_FIELD) &&
      instruction->index >= code->field_count) {
    code->field_count = instruction->index + 1;
  }
}

static void append(Pass *pass, Instruction instruction, uint32_t offset) {
  DecodedCode *code = pass->code;
  const StackEffect effect = effect_of(&instruction);
  if (pass->depth - effect.reads < (int32_t)pass->reader.request->temp_count) {
    code->fault = "the operand stack underflows";
  } else if (names_a_slot(instruction.operation) && (int32_t)instruction.index >= pass->depth) {
    code->fault = "a temporary does not exist";
  }
  instruction.depth = (uint8_t)pass->depth;
  pass->depth += effect.leaves - effect.reads;
  // The push that stands in a `^ self` may go one beyond what a context holds.
  if (pass->depth > CONTEXT_LARGE_STACK_SLOTS + 1) code->fault = "the operand stack is too deep";
  if (pass->depth > (int32_t)code->max_depth) code->max_depth = (uint32_t)pass->depth;
  note_features(code, &instruction);
  code->pcs[code->instruction_count] = offset + 1;
  code->instructions[code->instruction_count++] = instruction;
}

static void meet(Pass *pass, uint32_t offset) {
  int16_t *known = &pass->decoder->depth_at[offset - pass->start];
  if (*known != UNREACHED && *known != pass->depth) {
    pass->code->fault = "paths meet with stacks of different depths";
  }
  *known = (int16_t)pass->depth;
}

// Until resolve_jumps, a jump's index is its target's offset from `start`.
static void append_jump(Pass *pass, const Bytecode *bytecode, uint32_t offset) {
  const int64_t target = pass->reader.offset + bytecode->distance;
  if (target < pass->start || target >= pass->reader.end ||
      (bytecode->distance < 0 && bytecode->instruction.operation != OP_JUMP)) {
    pass->code->fault = "a jump leaves the code, or goes backward on a condition";
    return;
  }
  Instruction instruction = bytecode->instruction;
  instruction.index = (uint32_t)target - pass->start;
  append(pass, instruction, offset);
  meet(pass, (uint32_t)target);
  if (target > pass->furthest_target) pass->furthest_target = (uint32_t)target;
}

static void append_return(Pass *pass, const Bytecode *bytecode, uint32_t offset) {
  if (bytecode->instruction.operation != OP_NOP) append(pass, bytecode->instruction, offset);
  if (bytecode->then_return == RETURN_METHOD && pass->reader.request->is_block) {
    append(pass, (Instruction){.operation = OP_RETURN_FROM_HOME}, offset);
    append(pass, (Instruction){.operation = OP_AFTER_RETURN}, pass->reader.offset);
  } else {
    append(pass, (Instruction){.operation = OP_RETURN}, offset);
  }
}

static Bytecode read_bytecode(Reader *reader) {
  const Bytecode bytecode = method_header_is_sista(method_header(reader->request->method))
                                ? reader_next_sista(reader)
                                : reader_next_v3(reader);
  return reader->ran_out ? bytecode_plain(OP_INVALID) : bytecode;
}

static bool is_refused(const Refusals *refusals, uint32_t offset) {
  for (uint32_t i = 0; i < refusals->count; i++) {
    if (refusals->offsets[i] == offset) return true;
  }
  return false;
}

// Answers whether control can go on to the next bytecode.
static bool decode_one(Pass *pass) {
  const uint32_t offset = pass->reader.offset;
  meet(pass, offset);
  if (pass->code->fault != NULL) return false;  // The fault of the bytecode that fell through.
  pass->culprit = offset;
  pass->decoder->index_at[offset - pass->start] = pass->code->instruction_count;
  Bytecode bytecode = read_bytecode(&pass->reader);
  if (bytecode.instruction.operation == OP_CALL_PRIMITIVE || is_refused(pass->refusals, offset)) {
    bytecode = bytecode_plain(OP_INVALID);
  }
  const uint8_t operation = bytecode.instruction.operation;
  if (bytecode.then_return != RETURN_NONE) {
    append_return(pass, &bytecode, offset);
    return false;
  }
  if (operation_is_jump(operation)) {
    append_jump(pass, &bytecode, offset);
    return operation != OP_JUMP;
  }
  append(pass, bytecode.instruction, offset);
  if (operation == OP_PUSH_V3_CLOSURE) {
    pass->reader.offset += (uint32_t)bytecode.distance;
    if (pass->reader.offset >= pass->reader.end) pass->code->fault = "a block passes the end";
  }
  return operation != OP_INVALID;
}

// The call of the primitive, and the store that names its error code, do nothing in the body.
static void decode_primitive(Pass *pass) {
  const DecodeRequest *request = pass->reader.request;
  DecodedCode *code = pass->code;
  code->primitive = request->is_block ? 0 : (uint16_t)decoder_primitive_number(request->method);
  if (code->primitive == 0) return;
  append(pass, read_bytecode(&pass->reader).instruction, pass->start);
  Reader ahead = pass->reader;
  const Instruction store = read_bytecode(&ahead).instruction;
  if (store.operation == OP_STORE_TEMP && !store.pops && store.index < request->temp_count &&
      store.index >= request->argument_count) {
    code->error_temp = (uint8_t)store.index;
    append(pass, (Instruction){.operation = OP_NOP}, pass->reader.offset);
    pass->reader = ahead;
  }
  code->first_instruction = (uint8_t)code->instruction_count;
}

static bool skip_to_next_target(Pass *pass) {
  for (uint32_t offset = pass->reader.offset; offset <= pass->furthest_target; offset++) {
    const int16_t depth = pass->decoder->depth_at[offset - pass->start];
    if (depth != UNREACHED) {
      pass->reader.offset = offset;
      pass->depth = depth;
      return true;
    }
  }
  return false;
}

static void resolve_jumps(Pass *pass) {
  DecodedCode *code = pass->code;
  for (uint32_t i = 0; i < code->instruction_count; i++) {
    Instruction *jump = &code->instructions[i];
    if (!operation_is_jump(jump->operation)) continue;
    const uint32_t target = pass->decoder->index_at[jump->index];
    if (target == NOT_AN_INSTRUCTION) {
      code->fault = "a jump lands where no instruction starts";
      pass->culprit = code->pcs[i] - 1;
      return;
    }
    jump->index = target;
    code->instructions[target].is_jump_target = true;
    if (target <= i) {
      code->instructions[target].is_loop_header = true;
      code->has_loops = true;
    }
  }
}

static bool reserve(Decoder *decoder, size_t bytes) {
  if (bytes <= decoder->capacity) return true;
  decoder_release(decoder);
  const size_t capacity = bytes < 1024 ? 1024 : bytes;
  decoder->instructions = malloc(capacity * MAX_INSTRUCTIONS_PER_BYTE * sizeof(Instruction));
  decoder->pcs = malloc(capacity * MAX_INSTRUCTIONS_PER_BYTE * sizeof(uint32_t));
  decoder->depth_at = malloc(capacity * sizeof(int16_t));
  decoder->index_at = malloc(capacity * sizeof(uint32_t));
  if (!decoder->instructions || !decoder->pcs || !decoder->depth_at || !decoder->index_at) {
    return false;
  }
  decoder->capacity = capacity;
  return true;
}

// Keeps the primitive: a method may be all primitive, with nothing sensible behind it.
static void replace_body_with_invalid(Pass *pass) {
  DecodedCode *code = pass->code;
  const uint32_t first = code->first_instruction;
  const uint32_t temp_count = pass->reader.request->temp_count;
  code->instructions[first] = (Instruction){.operation = OP_INVALID, .depth = (uint8_t)temp_count};
  if (code->instruction_count <= first) code->pcs[first] = pass->reader.offset + 1;
  code->instruction_count = first + 1;
  code->max_depth = temp_count;
  code->site_count = code->field_count = 0;
  code->has_loops = code->uses_context = false;
}

static void decode_body(Pass *pass) {
  const size_t length = pass->reader.end - pass->start + 1;
  memset(pass->decoder->depth_at, 0xFF, length * sizeof(int16_t));
  memset(pass->decoder->index_at, 0xFF, length * sizeof(uint32_t));
  decode_primitive(pass);
  while (pass->code->fault == NULL && (decode_one(pass) || skip_to_next_target(pass))) {
  }
  if (pass->code->fault == NULL) resolve_jumps(pass);
}

// False if that would not help, or there are too many.
static bool refuse(Refusals *refusals, uint32_t offset) {
  if (offset == NOT_AN_INSTRUCTION || refusals->count == DECODER_MAX_REFUSALS ||
      is_refused(refusals, offset)) {
    return false;
  }
  refusals->offsets[refusals->count++] = offset;
  return true;
}

bool decoder_decode(Decoder *decoder, const DecodeRequest *request, DecodedCode *code) {
  const size_t size = object_byte_count(request->method);
  const size_t first = method_first_bytecode_offset(request->method);
  const size_t start = request->start_pc != 0 ? request->start_pc - 1 : first;
  const bool is_sane = start >= first && start <= size && size <= MAX_CODE_BYTES;
  if (!reserve(decoder, is_sane ? size - start + 1 : 1)) return false;

  Refusals refusals = {0};
  const char *first_fault = NULL;
  Pass pass;
  do {
    *code = (DecodedCode){.instructions = decoder->instructions,
                          .pcs = decoder->pcs,
                          .max_depth = request->temp_count,
                          .error_temp = NO_ERROR_TEMP};
    pass = (Pass){
        .decoder = decoder,
        .code = code,
        .reader = {request, object_bytes(request->method), (uint32_t)start, (uint32_t)size, false},
        .refusals = &refusals,
        .culprit = NOT_AN_INSTRUCTION,
        .start = (uint32_t)start,
        .depth = (int32_t)request->temp_count};
    if (is_sane) {
      decode_body(&pass);
    } else {
      code->fault = "the code is too large, or starts outside the method";
    }
    if (first_fault == NULL) first_fault = code->fault;
  } while (code->fault != NULL && refuse(&refusals, pass.culprit));
  if (code->fault != NULL) replace_body_with_invalid(&pass);
  code->fault = first_fault;
  return true;
}

void decoder_release(Decoder *decoder) {
  free(decoder->instructions);
  free(decoder->pcs);
  free(decoder->depth_at);
  free(decoder->index_at);
  *decoder = (Decoder){0};
}

uint32_t decoder_primitive_number(Oop method) {
  const Oop header = method_header(method);
  const size_t first = method_first_bytecode_offset(method);
  if (!method_header_has_primitive(header) || first + 3 > object_byte_count(method)) return 0;
  const uint8_t *bytes = object_bytes(method) + first;
  const uint8_t call_primitive = method_header_is_sista(header) ? 248 : 139;
  return bytes[0] == call_primitive ? bytes[1] + 256U * bytes[2] : 0;
}
