// Runs the fuzz target, with no libFuzzer, on the kernel's sources and on seeded edits of them.
#include <string.h>

#include "image/compiler/tonel_files.h"
#include "tests/fuzz/parser/parser_fuzzer.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 3 };

static const char *const kInsertions[] = {"[",
                                          "]",
                                          "(",
                                          ")",
                                          "{",
                                          "}",
                                          "^",
                                          ".",
                                          ";",
                                          "|",
                                          ":=",
                                          "'",
                                          "\"",
                                          "$",
                                          "#",
                                          "#(",
                                          "<",
                                          "\xC3",
                                          "\r",
                                          "1e",
                                          "16r",
                                          "-",
                                          " [^1] ",
                                          ". ^nil. ",
                                          " ifTrue: [^1] ifFalse: [^2] ",
                                          ". [x := 1] repeat. ",
                                          " ifNotNil: [:y | [y]] ",
                                          ". 1 to: x do: [:i | | t | [t := i]]. ",
                                          " or: [super x] "};

static size_t below(size_t limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(state >> 33) % limit;
}

// Replaces a few bytes of the source by a piece of syntax.
static void try_edit(Job *job, const Source *source) {
  const char *insertion = kInsertions[below(sizeof kInsertions / sizeof *kInsertions)];
  size_t at = below(source->length + 1);
  size_t resume = at + below(3);
  Buffer edited = {0};
  buffer_add(job, &edited, source->text, at);
  buffer_add(job, &edited, insertion, strlen(insertion));
  if (resume < source->length) {
    buffer_add(job, &edited, source->text + resume, source->length - resume);
  }
  LLVMFuzzerTestOneInput(edited.bytes, edited.size);
}

static void try_method(Job *job, const Source *source) {
  size_t before = parser_fuzzer_compiled_count;
  LLVMFuzzerTestOneInput((const uint8_t *)source->text, source->length);
  assert_true(parser_fuzzer_compiled_count >= before + 2);
  for (size_t round = 0; round < ROUNDS; round++) try_edit(job, source);
}

static void try_kernel(Job *job, void *unused) {
  (void)unused;
  List files = {0};
  tonel_read_path(job, "image/kernel", &files);
  assert_true(files.count > 100);
  for (size_t i = 0; i < files.count; i++) {
    const TonelFile *file = files.items[i];
    for (size_t j = 0; j < file->methods.count; j++) {
      try_method(job, &((const TonelMethod *)file->methods.items[j])->source);
    }
  }
  Source whole = tonel_read_source(job, "image/kernel/Kernel-Objects/Message.class.st");
  for (size_t round = 0; round < 300; round++) try_edit(job, &whole);
}

TEST(edited_sources_are_refused_or_compile_to_sound_code) {
  Job job = {0};
  if (!job_try(&job, try_kernel, NULL)) fail_msg("%s", job.message);
  job_release(&job);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(edited_sources_are_refused_or_compile_to_sound_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
