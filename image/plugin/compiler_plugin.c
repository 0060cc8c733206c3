// CompilerPlugin: the compiler and the Tonel reader, for the built-in image's use at run time.
//
// Text travels as UTF-8 in byte objects. Each primitive answers a description made of Arrays, or
// for bad input a ByteString that says what is wrong. The image makes the real objects, since only
// it can intern symbols and look up globals.
#include <string.h>

#include "image/compiler/compiler.h"
#include "image/compiler/tonel_files.h"
#include "vm/primitives/support.h"

typedef struct {
  Vm *vm;
  Job job;
  const Oop *arguments;
  Oop answer;
  PrimitiveError error;
} Call;

static _Noreturn void fail_primitive(Call *call, PrimitiveError error) {
  call->error = error;
  job_fail_again(&call->job);
}

// Arguments

static Bytes bytes_argument(Call *call, Oop oop) {
  Bytes bytes;
  if (!support_to_bytes(oop, &bytes)) fail_primitive(call, ERROR_BAD_ARGUMENT);
  return bytes;
}

static const char *text_argument(Call *call, Oop oop) {
  Bytes bytes = bytes_argument(call, oop);
  if (memchr(bytes.data, 0, bytes.size) != NULL) fail_primitive(call, ERROR_BAD_ARGUMENT);
  return job_copy_text(&call->job, (const char *)bytes.data, bytes.size);
}

static List texts_argument(Call *call, Oop oop) {
  if (oop_class_index(oop) != CLASS_INDEX_ARRAY || object_format(oop) != FORMAT_INDEXABLE) {
    fail_primitive(call, ERROR_BAD_ARGUMENT);
  }
  List texts = {0};
  for (size_t i = 0; i < object_slot_count(oop); i++) {
    list_add(&call->job, &texts, text_argument(call, object_slot_followed(oop, i)));
  }
  return texts;
}

static uint32_t count_argument(Call *call, Oop oop) {
  int64_t value = 0;
  if (!support_to_range(oop, 0, INT32_MAX, &value)) fail_primitive(call, ERROR_BAD_ARGUMENT);
  return (uint32_t)value;
}

// Answers

static Oop allocated(Call *call, Oop object) {
  if (object == 0) fail_primitive(call, ERROR_NO_OBJECT_MEMORY);
  return object;
}

#define TUPLE(call, ...)                                              \
  allocated(call, support_new_array((call)->vm, (Oop[]){__VA_ARGS__}, \
                                    sizeof((Oop[]){__VA_ARGS__}) / sizeof(Oop)))

static Oop describe_bytes(Call *call, const void *bytes, size_t size) {
  return allocated(call, support_new_byte_array(call->vm, bytes, size));
}

static Oop describe_text(Call *call, const void *text) {
  return describe_bytes(call, text, strlen(text));
}

static Oop describe_each(Call *call, const List *items, Oop (*describe)(Call *, const void *)) {
  Oop *elements = job_allocate(&call->job, items->count * sizeof(Oop));
  for (size_t i = 0; i < items->count; i++) elements[i] = describe(call, items->items[i]);
  return allocated(call, support_new_array(call->vm, elements, items->count));
}

// Constants that need no further work stand for themselves. The rest are
// {LiteralKind. bytes. integer. elements. isWritten. offset}.
static Oop describe_literal(Call *call, const void *item) {
  const Literal *literal = item;
  const Heap *heap = &call->vm->heap;
  switch (literal->kind) {
    case LITERAL_NIL:
      return heap->nil_object;
    case LITERAL_TRUE:
    case LITERAL_FALSE:
      return heap_boolean(heap, literal->kind == LITERAL_TRUE);
    case LITERAL_INTEGER:
      return small_integer_from(literal->integer);
    case LITERAL_FLOAT:
      return support_from_double(call->vm, literal->real);
    case LITERAL_BYTE_ARRAY:
      return describe_bytes(call, literal->bytes, literal->size);
    default:
      return TUPLE(
          call, small_integer_from(literal->kind),
          describe_bytes(call, literal->bytes, literal->size), small_integer_from(literal->integer),
          describe_each(call, &literal->elements, describe_literal),
          heap_boolean(heap, literal->is_written), small_integer_from((int64_t)literal->offset));
  }
}

// {isClassSide. source. file. line. column}
static Oop describe_method(Call *call, const void *item) {
  const TonelMethod *method = item;
  const Source *source = &method->source;
  return TUPLE(call, heap_boolean(&call->vm->heap, method->is_class_side),
               describe_bytes(call, source->text, source->length),
               describe_text(call, source->name), small_integer_from(source->origin.line),
               small_integer_from(source->origin.column));
}

// {place. name. methods. superclass. package. format. instVars. classVars. classInstVars. pools}
static Oop describe_file(Call *call, const void *item) {
  const TonelFile *file = item;
  return TUPLE(call, describe_text(call, file->place), describe_text(call, file->name),
               describe_each(call, &file->methods, describe_method),
               describe_text(call, file->superclass), describe_text(call, file->package),
               small_integer_from(file->format),
               describe_each(call, &file->instance_variables, describe_text),
               describe_each(call, &file->class_variables, describe_text),
               describe_each(call, &file->class_instance_variables, describe_text),
               describe_each(call, &file->pools, describe_text));
}

// The primitives

enum { FLAG_EXPRESSION = 1, FLAG_CONTEXT = 2, FLAG_V3 = 4 };

// (source, file, line, column, fields, undeclared, flags) -> {selector. code. pragmas}
static void compile(Job *job, void *argument) {
  Call *call = argument;
  const Oop *arguments = call->arguments;
  Bytes text = bytes_argument(call, arguments[0]);
  const char *file = text_argument(call, arguments[1]);
  SourcePosition origin = {count_argument(call, arguments[2]), count_argument(call, arguments[3])};
  uint32_t flags = count_argument(call, arguments[6]);
  CompileRequest request = {
      .bytecodes = flags & FLAG_V3 ? IMAGE_BYTECODES_V3 : IMAGE_BYTECODES_SISTA,
      .is_expression = flags & FLAG_EXPRESSION,
      .is_context = flags & FLAG_CONTEXT,
      .fields = texts_argument(call, arguments[4]),
      .undeclared = texts_argument(call, arguments[5])};
  if (request.fields.count > UINT16_MAX) fail_primitive(call, ERROR_BAD_ARGUMENT);
  request.source = source_from_text(job, file, text.data, text.size, origin);
  CompileResult result = compiler_compile(job, &request);
  call->answer =
      TUPLE(call, describe_text(call, result.selector), describe_literal(call, result.code),
            describe_each(call, &result.pragmas, describe_literal));
}

// (paths) -> {classes, each after its superclass. extensions}
static void read_tonel(Job *job, void *argument) {
  Call *call = argument;
  List paths = texts_argument(call, call->arguments[0]);
  List files = {0};
  for (size_t i = 0; i < paths.count; i++) tonel_read_path(job, paths.items[i], &files);
  List classes = tonel_order_classes(job, &files);
  List extensions = {0};
  for (size_t i = 0; i < files.count; i++) {
    const TonelFile *file = files.items[i];
    if (file->kind == TONEL_EXTENSION) list_add(job, &extensions, file);
  }
  call->answer = TUPLE(call, describe_each(call, &classes, describe_file),
                       describe_each(call, &extensions, describe_file));
}

// (path) -> the file's text as UTF-8 with line feeds, in a ByteArray
static void read_source(Job *job, void *argument) {
  Call *call = argument;
  Source source = tonel_read_source(job, text_argument(call, call->arguments[0]));
  call->answer = describe_bytes(call, source.text, source.length);
}

static Oop run(Vm *vm, const Oop *args, void (*work)(Job *, void *)) {
  Call call = {.vm = vm, .arguments = args + 1};
  if (!job_try(&call.job, work, &call)) {
    call.answer = call.error != 0 ? primitive_fail(call.error)
                                  : support_or_no_memory(support_new_string(vm, call.job.message));
  }
  job_release(&call.job);
  return call.answer;
}

PRIMITIVE(primitive_compile) { return run(vm, args, compile); }
PRIMITIVE(primitive_read_tonel) { return run(vm, args, read_tonel); }
PRIMITIVE(primitive_read_source) { return run(vm, args, read_source); }

NAMED_PRIMITIVES("CompilerPlugin", {"primitiveCompile", primitive_compile, 7, 7},
                 {"primitiveReadTonel", primitive_read_tonel, 1, 1},
                 {"primitiveReadSource", primitive_read_source, 1, 1})
