// The bytes that the compiler emits, and what it and the Tonel reader refuse. What compiled code
// does when it runs is tested in tests/system/builtin_image.
#include "image/compiler/compiler.h"

#include <string.h>

#include "image/compiler/tonel.h"
#include "tests/unit/unit.h"

#define SISTA IMAGE_BYTECODES_SISTA
#define V3 IMAGE_BYTECODES_V3

static Job job;

typedef struct {
  const char *text;
  CompileRequest request;
  const Literal *code;
  const TonelFile *file;
} Attempt;

static Source source_of(const char *text) {
  return source_from_file_bytes(&job, "f", (const uint8_t *)text, strlen(text));
}

static void compile_text(Job *j, void *argument) {
  Attempt *attempt = argument;
  attempt->request.source = source_of(attempt->text);
  list_add(j, &attempt->request.fields, "field");
  attempt->code = compiler_compile(j, &attempt->request).code;
}

static void read_text(Job *j, void *argument) {
  Attempt *attempt = argument;
  Source source = source_of(attempt->text);
  attempt->file = tonel_read(j, &source);
}

static const Literal *compile_as(CompileRequest request, const char *text) {
  Attempt attempt = {.text = text, .request = request};
  if (!job_try(&job, compile_text, &attempt)) fail_msg("%s", job.message);
  return attempt.code;
}

static const Literal *compile(ImageBytecodeSet set, const char *text) {
  return compile_as((CompileRequest){.bytecodes = set}, text);
}

static const TonelFile *read_tonel(const char *text) {
  Attempt attempt = {.text = text};
  if (!job_try(&job, read_text, &attempt)) fail_msg("%s", job.message);
  return attempt.file;
}

static void assert_refused(void (*work)(Job *, void *), Attempt attempt, const char *message) {
  assert_false(job_try(&job, work, &attempt));
  if (strstr(job.message, message) == NULL) fail_msg("'%s' lacks '%s'", job.message, message);
}

static void assert_method_refused(const char *text, const char *message) {
  assert_refused(compile_text, (Attempt){.text = text}, message);
}

static void assert_tonel_refused(const char *text, const char *message) {
  assert_refused(read_text, (Attempt){.text = text}, message);
}

// `format` may hold one %d, for the number of the repetition.
static const char *repeated(const char *before, const char *format, int count, const char *after) {
  Buffer text = {0};
  buffer_add(&job, &text, before, strlen(before));
  for (int i = 0; i < count; i++) {
    const char *piece = job_format(&job, format, i);
    buffer_add(&job, &text, piece, strlen(piece));
  }
  buffer_add(&job, &text, after, strlen(after));
  return (const char *)text.bytes;
}

static void assert_bytes(const Literal *code, const uint8_t *expected, size_t size) {
  assert_int_equal(code->size, size);
  assert_memory_equal(code->bytes, expected, size);
}

#define ASSERT_BYTES(code, ...) \
  assert_bytes(code, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

TEST(header_counts_arguments_temporaries_and_literals) {
  const char *text = "a: a b: b | t | ^ #x";
  assert_int_equal(compile(V3, text)->integer, 2 << 24 | 3 << 18 | 3);
  assert_int_equal(compile(SISTA, text)->integer, (2 << 24 | 3 << 18 | 3) - (INT64_C(1) << 60));
}

TEST(frame_is_large_only_beyond_sixteen_slots) {
  assert_false(compile(SISTA, repeated("m ^ {", "%d. ", 16, "}"))->integer & 1 << 17);
  assert_true(compile(SISTA, repeated("m ^ {", "%d. ", 17, "}"))->integer & 1 << 17);
  assert_true(compile(V3, repeated("m ^ [{", "%d. ", 17, "}]"))->integer & 1 << 17);
  assert_true(compile(SISTA, "m: a with: b <primitive: 84>")->integer & 1 << 17);
}

TEST(trivial_methods_are_quick_primitives) {
  ASSERT_BYTES(compile(SISTA, "m"), 248, 0, 1, 88);
  ASSERT_BYTES(compile(SISTA, "m ^ nil"), 248, 3, 1, 91);
  ASSERT_BYTES(compile(V3, "m ^ -1"), 139, 4, 1, 116, 124);
  ASSERT_BYTES(compile(SISTA, "m ^ field"), 248, 8, 1, 0, 92);
}

TEST(fields_of_a_context_take_the_long_forms) {
  CompileRequest request = {.is_context = true};
  ASSERT_BYTES(compile_as(request, "m ^ field"), 226, 0, 92);
  ASSERT_BYTES(compile_as(request, "m field := 1"), 81, 240, 0, 88);
  request.bytecodes = V3;
  ASSERT_BYTES(compile_as(request, "m field := field"), 132, 64, 0, 132, 192, 0, 120);
}

TEST(error_code_is_the_last_temporary) {
  const char *text = "m <primitive: 60 error: code> | t | ^ code";
  ASSERT_BYTES(compile(SISTA, text), 248, 60, 0, 245, 1, 65, 92);
  ASSERT_BYTES(compile(V3, text), 139, 60, 0, 129, 65, 17, 124);
}

TEST(a_variable_is_copied_unless_it_changes_after_capture) {
  ASSERT_BYTES(compile(SISTA, "m | t | t := 1. ^ [t]"), 81, 208, 64, 249, 0, 1, 92);
  const Literal *shared = compile(SISTA, "m | t | ^ [t := 1]");
  ASSERT_BYTES(shared, 231, 1, 208, 64, 249, 0, 1, 92);
  ASSERT_BYTES(shared->elements.items[0], 81, 252, 0, 0, 94);
  ASSERT_BYTES(compile(V3, "m: a ^ [:b | | t | a]"), 16, 143, 0x11, 0, 3, 115, 17, 125, 124);
}

TEST(super_in_a_full_block_is_directed) {
  const Literal *block = compile(SISTA, "m ^ [super m]")->elements.items[0];
  ASSERT_BYTES(block, 76, 16, 225, 64, 235, 8, 94);
  assert_int_equal(((const Literal *)block->elements.items[0])->kind, LITERAL_CLASS_BINDING);
}

TEST(jumps_take_their_shortest_form_and_dead_code_is_dropped) {
  ASSERT_BYTES(compile(SISTA, "m: a [a] whileTrue. ^ 1. self m"), 64, 195, 225, 255, 237, 250, 81,
               92);
  ASSERT_BYTES(compile(V3, "m: a [a] whileFalse"), 16, 168, 2, 163, 251, 120);
  ASSERT_BYTES(compile(SISTA, "m: a a ifTrue: [^ 0] ifFalse: [^ 1]"), 64, 193, 80, 92, 81, 92);
}

TEST(errors_name_line_column_and_cause) {
  static const char *const kCases[][2] = {
      {"m\n\t^ 3 +", "f:2:7: expected an expression, found the end"},
      {"m\r\n\r'é' 'b'", "f:3:5: expected a message, a period or the end, found a literal"},
      {"m (1 + 2", "f:1:3: this bracket has no closing ')'"},
      {"m 'abc", "f:1:3: this string is never closed"},
      {"m \"abc", "f:1:3: this comment is never closed"},
      {"m: a a := 1", "f:1:6: the argument 'a' cannot be assigned"},
      {"m self := 1", "f:1:3: only a variable can be assigned"},
      {"m: a | a |", "f:1:8: 'a' is declared twice"},
      {"m | nil |", "f:1:5: 'nil' is a reserved name"},
      {"m #[256]", "f:1:5: expected an integer from 0 to 255"},
      {"m 37r1", "f:1:3: a radix must be between 2 and 36"},
      {"m 2r2", "f:1:5: expected a digit of base 2"},
      {"m 3; foo", "f:1:4: expected a message before the cascade"},
      {"m <primitive: 1> <primitive: 2>", "f:1:19: a method may declare one primitive"},
      {"m ‘a’", "f:1:3: unexpected character U+2018"},
      {"m 'caf\xE9'", "f:1:7: byte 0xE9 is not UTF-8"},
  };
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; i++) {
    assert_method_refused(kCases[i][0], kCases[i][1]);
  }
}

TEST(limits_are_reached_and_then_refused) {
  compile(SISTA, repeated(repeated("m ", "[", 200, ""), "]", 200, ""));
  static const char *const kOpeners[] = {"[", "(", "{", "#(", "a := "};
  for (size_t i = 0; i < sizeof kOpeners / sizeof *kOpeners; i++) {
    assert_method_refused(repeated("m ", kOpeners[i], 5000, ""), "limit of 200 levels");
  }
  compile(SISTA, repeated("m 1", " + 1", 999, ""));
  assert_method_refused(repeated("m 1", " + 1", 1001, ""), "limit of 1000 chained messages");
  compile(SISTA, repeated("", "k: a%d ", 15, ""));
  assert_method_refused(repeated("", "k: a%d ", 16, ""), "limit of 15 arguments");
  assert_method_refused(repeated("m |", " t%d", 57, "|"), "limit of 56");
  assert_method_refused(repeated(repeated("m ", "1 + (", 56, "1"), ")", 56, ""), "limit of 56");
  assert_method_refused("m 1e10001", "limit of 10000 digits");
  assert_method_refused(repeated("m ", "%d. ", 32003, ""), "more literals than the limit of 32000");
  Attempt v3 = {.text = repeated("m ", "%d. ", 300, ""), .request.bytecodes = V3};
  assert_refused(compile_text, v3, "V3 bytecodes than the limit of 256");
}

TEST(tonel_metadata_has_two_spellings) {
  static const char *const kSpellings[] = {
      "\"A \"\"comment\"\"\" Class { #name : #A, #superclass : #Object, #type : #bytes,"
      " #classVars : [ #B ], #category : #'P-Q' }",
      "Class { #name : 'A', #superclass : 'Object', #type : 'ByteLayout', #classVars : [ 'B' ],"
      " #category : 'P-Q-Tag', #package : 'P-Q', #tag : 'it\\'s', #other : { 'k' : [ 1, -2 ] } }"};
  for (size_t i = 0; i < 2; i++) {
    const TonelFile *file = read_tonel(kSpellings[i]);
    assert_string_equal(file->name, "A");
    assert_string_equal(file->superclass, "Object");
    assert_string_equal(file->package, "P-Q");
    assert_int_equal(file->format, 16);
    assert_int_equal(list_find_name(&file->class_variables, "B"), 0);
  }
}

TEST(quoted_brackets_do_not_end_a_tonel_method) {
  const TonelFile *file = read_tonel(
      "Extension { #name : 'A' }\nA >> > b [ $]. ']'. \"]\" $'. #( ] $) ). [] ]\n"
      "{ #category : #x }\nA class >> c []");
  assert_int_equal(file->methods.count, 2);
  const TonelMethod *first = file->methods.items[0];
  const TonelMethod *second = file->methods.items[1];
  assert_string_equal(first->source.text, "> b   $]. ']'. \"]\" $'. #( ] $) ). [] ");
  assert_true(second->is_class_side && !first->is_class_side);
  assert_int_equal(second->source.origin.line, 4);
  assert_int_equal(second->source.origin.column, 12);
}

TEST(tonel_errors_name_line_column_and_cause) {
  assert_tonel_refused("", "f:1:1: expected a Tonel definition");
  assert_tonel_refused("Trait { #name : 'T' }", "f:1:1: traits are not supported");
  assert_tonel_refused("Class { }", "f:1:1: the definition has no #name");
  assert_tonel_refused("Class { #name : 'A' #type : 'x' }", "f:1:21: expected ',' or '}'");
  assert_tonel_refused("Class { #type : 'odd' }", "f:1:17: unknown class type 'odd'");
  assert_tonel_refused("Class { #instVars : [ '#a => S' ] }", "'#a => S' is not a plain name");
  assert_tonel_refused("Class { #name : 'A' }\nB >> m []", "f:2:1: a method of 'B' in the file");
  assert_tonel_refused("Class { #name : 'A' }\nA >> m [ [ ]", "f:2:8: this bracket has no closing");
  assert_tonel_refused(repeated("Class { #x : ", "[", 5000, ""), "limit of 200 levels");
}

static int release_job(void **state) {
  (void)state;
  job_release(&job);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(header_counts_arguments_temporaries_and_literals),
      cmocka_unit_test(frame_is_large_only_beyond_sixteen_slots),
      cmocka_unit_test(trivial_methods_are_quick_primitives),
      cmocka_unit_test(fields_of_a_context_take_the_long_forms),
      cmocka_unit_test(error_code_is_the_last_temporary),
      cmocka_unit_test(a_variable_is_copied_unless_it_changes_after_capture),
      cmocka_unit_test(super_in_a_full_block_is_directed),
      cmocka_unit_test(jumps_take_their_shortest_form_and_dead_code_is_dropped),
      cmocka_unit_test(errors_name_line_column_and_cause),
      cmocka_unit_test(limits_are_reached_and_then_refused),
      cmocka_unit_test(tonel_metadata_has_two_spellings),
      cmocka_unit_test(quoted_brackets_do_not_end_a_tonel_method),
      cmocka_unit_test(tonel_errors_name_line_column_and_cause),
  };
  return cmocka_run_group_tests(tests, NULL, release_job);
}
