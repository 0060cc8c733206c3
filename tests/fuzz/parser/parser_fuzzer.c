// A libFuzzer target. The input is read as a Tonel file, as a method and as an expression, for
// both bytecode sets. A refusal must name a place, and whatever compiles must pass the VM's
// verifier and fit the frame that its header asks for.
#include "tests/fuzz/parser/parser_fuzzer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image/compiler/compiler.h"
#include "image/compiler/scopes.h"
#include "image/compiler/tonel.h"
#include "vm/bytecode/decoder.h"

size_t parser_fuzzer_compiled_count;

static void require(bool condition, const char *fault) {
  if (condition) return;
  (void)fprintf(stderr, "parser fuzzer: %s\n", fault);
  abort();
}

static void check_refusal(const Job *job) {
  char *rest = NULL;
  bool has_line = strncmp(job->message, "f:", 2) == 0 && strtol(job->message + 2, &rest, 10) > 0;
  require(has_line && strtol(rest + 1, &rest, 10) > 0 && strlen(rest) > 2, job->message);
}

// The decoder looks only at shapes, so these objects need no heap and no real classes.
static Oop new_object(Job *job, uint32_t format, size_t slots) {
  uint64_t *words = job_allocate(job, (slots + 3) * sizeof(uint64_t));
  words[0] = UINT64_C(255) << 56 | slots;
  words[1] = header_make(CLASS_INDEX_ARRAY, format, slots < 255 ? slots : 255);
  for (size_t i = 0; i < slots; i++) words[2 + i] = small_integer_from(1);
  return (Oop)&words[1];
}

static void verify(Job *job, DecodeRequest request) {
  Decoder decoder = {0};
  DecodedCode code;
  require(decoder_decode(&decoder, &request, &code), "out of memory");
  require(code.fault == NULL, code.fault);
  bool is_large = method_header_has_large_frame(method_header(request.method));
  require(code.max_depth <= (is_large ? LARGE_FRAME_SLOTS : SMALL_FRAME_SLOTS), "a small frame");
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    const Instruction *instruction = &code.instructions[i];
    require(instruction->operation != OP_INVALID, "an invalid instruction");
    if (instruction->operation != OP_PUSH_V3_CLOSURE) continue;
    DecodeRequest body = request;
    body.is_block = true;
    body.start_pc = instruction->index;
    body.argument_count = instruction->block_arguments;
    body.temp_count = instruction->block_arguments + instruction->count;
    verify(job, body);
  }
  decoder_release(&decoder);
}

static Oop verified_code(Job *job, const Literal *code, bool is_block, Oop special_selectors) {
  Oop header = small_integer_from(code->integer);
  size_t literals = method_header_literal_count(header);
  size_t words = (code->size + 7) / 8;
  Oop method = new_object(job, FORMAT_COMPILED_CODE + (uint32_t)(words * 8 - code->size),
                          1 + literals + words);
  object_slots(method)[0] = header;
  memcpy(object_slots(method) + 1 + literals, code->bytes, code->size);
  for (size_t i = 0; i < literals; i++) {
    const Literal *literal = i < code->elements.count ? code->elements.items[i] : NULL;
    object_slots(method)[1 + i] = literal != NULL && literal->kind == LITERAL_CODE
                                      ? verified_code(job, literal, true, special_selectors)
                                      : new_object(job, FORMAT_FIXED, 2);
  }
  verify(job, (DecodeRequest){.method = method,
                              .nil_object = new_object(job, FORMAT_EMPTY, 0),
                              .special_selectors = special_selectors,
                              .is_block = is_block,
                              .argument_count = method_header_argument_count(header),
                              .temp_count = method_header_temp_count(header)});
  return method;
}

static void compile_and_verify(Job *job, void *request) {
  CompileResult result = compiler_compile(job, request);
  verified_code(job, result.code, false, new_object(job, FORMAT_INDEXABLE, 2 * SELECTOR_COUNT));
  parser_fuzzer_compiled_count++;
}

static void try_both_sets(Job *job, const Source *source, bool is_expression) {
  CompileRequest request = {
      .source = *source, .is_expression = is_expression, .is_context = source->length % 2};
  list_add(job, &request.fields, "array");
  list_add(job, &request.fields, "x");
  list_add(job, &request.undeclared, "Array");
  if (!job_try(job, compile_and_verify, &request)) check_refusal(job);
  request.bytecodes = IMAGE_BYTECODES_V3;
  if (!job_try(job, compile_and_verify, &request)) check_refusal(job);
}

static void read_input(Job *job, void *argument) {
  const Buffer *input = argument;
  Source source = source_from_file_bytes(job, "f", input->bytes, input->size);
  try_both_sets(job, &source, true);
  try_both_sets(job, &source, false);
  const TonelFile *file = tonel_read(job, &source);
  for (size_t i = 0; i < file->methods.count; i++) {
    try_both_sets(job, &((const TonelMethod *)file->methods.items[i])->source, false);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Job job = {0};
  Buffer input = {(uint8_t *)data, size, size};
  if (!job_try(&job, read_input, &input)) check_refusal(&job);
  job_release(&job);
  return 0;
}
