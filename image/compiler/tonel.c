#include "image/compiler/tonel.h"

#include <string.h>

#include "image/compiler/parser.h"
#include "image/compiler/scanner.h"

typedef struct {
  Job *job;
  const Source *source;
  size_t offset;
  unsigned nesting;
  // The last position asked for, so that a file of many methods is counted through only once.
  size_t known_offset;
  SourcePosition known_position;
} Reader;

static const struct {
  const char *type;
  const char *layout;
  int format;
} kTypes[] = {
    {"normal", "FixedLayout", TONEL_INHERITED_FORMAT},
    {"variable", "VariableLayout", 2},
    {"weak", "WeakLayout", 4},
    {"ephemeron", "EphemeronLayout", 5},
    {"immediate", "ImmediateLayout", 7},
    {"doubleWords", "DoubleWordLayout", 9},
    {"words", "WordLayout", 10},
    {"doubleBytes", "DoubleByteLayout", 12},
    {"bytes", "ByteLayout", 16},
    {"compiledMethod", "CompiledMethodLayout", 24},
};

static bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

static char peek(Reader *r) {
  r->offset = scanner_skip_blanks(r->job, r->source, r->offset);
  return r->source->text[r->offset];
}

static _Noreturn void fail_expecting(Reader *r, const char *what) {
  peek(r);
  source_fail(r->job, r->source, r->offset, "expected %s", what);
}

static bool accept_text(Reader *r, const char *text) {
  peek(r);
  if (strncmp(r->source->text + r->offset, text, strlen(text)) != 0) return false;
  r->offset += strlen(text);
  return true;
}

static void expect(Reader *r, const char *text) {
  if (!accept_text(r, text)) fail_expecting(r, job_format(r->job, "'%s'", text));
}

static const char *read_word(Reader *r, const char *punctuation, const char *what) {
  const char *start = r->source->text + r->offset;
  size_t length = 0;
  for (char c = *start; c != 0; c = start[++length]) {
    bool is_alphanumeric = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    if (!is_alphanumeric && (uint8_t)c < 0x80 && strchr(punctuation, c) == NULL) break;
  }
  if (length == 0) fail_expecting(r, what);
  r->offset += length;
  return job_copy_text(r->job, start, length);
}

// Metadata is STON. Older files spell a name #Name or #'Name', and newer ones 'Name'.
static const char *read_atom(Reader *r) {
  accept_text(r, "#");
  if (peek(r) != '\'') return read_word(r, "_-./", "a name or a string");
  size_t opening = r->offset++;
  Buffer text = {0};
  for (const char *bytes = r->source->text; bytes[r->offset] != '\''; r->offset++) {
    if (bytes[r->offset] == '\\') r->offset++;
    if (r->offset >= r->source->length) {
      source_fail(r->job, r->source, opening, "this string is never closed");
    }
    buffer_add(r->job, &text, bytes + r->offset, 1);
  }
  r->offset++;
  return text.size == 0 ? "" : (const char *)text.bytes;
}

// Steps through a comma-separated sequence whose opening bracket has been read.
static bool has_element(Reader *r, const char *closer, bool is_first) {
  if (accept_text(r, closer)) return false;
  if (!is_first && !accept_text(r, ",")) {
    fail_expecting(r, job_format(r->job, "',' or '%s'", closer));
  }
  return !accept_text(r, closer);
}

static void skip_value(Reader *r) {
  if (++r->nesting > PARSER_NESTING_LIMIT) {
    source_fail(r->job, r->source, r->offset, "nesting exceeds the limit of %d levels",
                PARSER_NESTING_LIMIT);
  }
  bool is_map = accept_text(r, "{");
  if (is_map || accept_text(r, "[")) {
    for (bool is_first = true; has_element(r, is_map ? "}" : "]", is_first); is_first = false) {
      skip_value(r);
      if (!is_map) continue;
      expect(r, ":");
      skip_value(r);
    }
  } else {
    read_atom(r);
  }
  r->nesting--;
}

static const char *read_name(Reader *r) {
  peek(r);
  size_t offset = r->offset;
  const char *name = read_atom(r);
  Source text = {"", name, strlen(name), {1, 1}};
  Reader check = {.job = r->job, .source = &text};
  bool starts_well = name[0] >= 'A' && strchr("[\\]^`{|}~\x7F", name[0]) == NULL;
  if (!starts_well || !equal(read_word(&check, "_", ""), name)) {
    source_fail(r->job, r->source, offset, "'%s' is not a plain name", name);
  }
  return name;
}

static void read_names(Reader *r, List *names) {
  expect(r, "[");
  for (bool is_first = true; has_element(r, "]", is_first); is_first = false) {
    size_t offset = r->offset;
    const char *name = read_name(r);
    if (names->count == TONEL_NAME_LIMIT) {
      source_fail(r->job, r->source, offset, "more than the limit of %d names", TONEL_NAME_LIMIT);
    }
    if (list_find_name(names, name) >= 0) {
      source_fail(r->job, r->source, offset, "'%s' is declared twice", name);
    }
    list_add(r->job, names, name);
  }
}

static int read_format(Reader *r) {
  peek(r);
  size_t offset = r->offset;
  const char *type = read_atom(r);
  for (size_t i = 0; i < sizeof kTypes / sizeof *kTypes; i++) {
    if (equal(type, kTypes[i].type) || equal(type, kTypes[i].layout)) return kTypes[i].format;
  }
  source_fail(r->job, r->source, offset, "unknown class type '%s'", type);
}

static void read_property(Reader *r, TonelFile *file) {
  size_t offset = r->offset;
  const char *key = read_atom(r);
  expect(r, ":");
  if (equal(key, "name")) {
    file->name = file->kind == TONEL_PACKAGE ? read_atom(r) : read_name(r);
  } else if (equal(key, "superclass")) {
    file->superclass = read_name(r);
  } else if (equal(key, "package") || (equal(key, "category") && file->package[0] == 0)) {
    file->package = read_atom(r);
  } else if (equal(key, "type")) {
    file->format = read_format(r);
  } else if (equal(key, "instVars")) {
    read_names(r, &file->instance_variables);
  } else if (equal(key, "classVars")) {
    read_names(r, &file->class_variables);
  } else if (equal(key, "classInstVars")) {
    read_names(r, &file->class_instance_variables);
  } else if (equal(key, "pools")) {
    read_names(r, &file->pools);
  } else if (equal(key, "traits")) {
    source_fail(r->job, r->source, offset, "traits are not supported");
  } else {
    skip_value(r);
  }
}

static void read_definition(Reader *r, TonelFile *file) {
  peek(r);
  size_t offset = r->offset;
  file->place = source_place(r->job, r->source, offset);
  if (accept_text(r, "Class")) {
    file->kind = TONEL_CLASS;
  } else if (accept_text(r, "Extension")) {
    file->kind = TONEL_EXTENSION;
  } else if (accept_text(r, "Trait")) {
    source_fail(r->job, r->source, offset, "traits are not supported");
  } else if (!accept_text(r, "Package")) {
    fail_expecting(r, "a Tonel definition: Class, Extension or Package");
  }
  expect(r, "{");
  for (bool is_first = true; has_element(r, "}", is_first); is_first = false) {
    read_property(r, file);
  }
  if (file->name == NULL) source_fail(r->job, r->source, offset, "the definition has no #name");
}

// The offset of the next `wanted` bracket that is not quoted or nested, or else the length.
static size_t find_bracket(Reader *r, size_t at, char wanted) {
  const char *text = r->source->text;
  size_t brackets = 0;
  size_t array_parentheses = 0;  // Inside #( ), brackets are symbols and need not balance.
  while (at < r->source->length) {
    char c = text[at];
    if (c == '\'' || c == '"') {
      at = scanner_skip_quoted(r->job, r->source, at);
      continue;
    }
    if (array_parentheses > 0 || (c == '(' && text[at - 1] == '#' && text[at - 2] != '$')) {
      array_parentheses += (size_t)((c == '(') - (c == ')'));
    } else if (c == wanted && brackets == 0) {
      return at;
    } else {
      brackets += (size_t)((c == '[') - (c == ']'));
    }
    at += c == '$' ? 2 : 1;
  }
  return r->source->length;
}

static SourcePosition position_at(Reader *r, size_t offset) {
  r->known_position = source_advance(r->known_position, r->source->text + r->known_offset,
                                     offset - r->known_offset);
  r->known_offset = offset;
  return r->known_position;
}

static void read_method(Reader *r, TonelFile *file) {
  if (peek(r) == '{') skip_value(r);
  peek(r);
  size_t name_offset = r->offset;
  const char *class_name = read_word(r, "_", "a method, as in 'Class >> selector [ ]'");
  if (!equal(class_name, file->name)) {
    source_fail(r->job, r->source, name_offset, "a method of '%s' in the file of '%s'", class_name,
                file->name);
  }
  TonelMethod *method = JOB_NEW(r->job, TonelMethod);
  method->is_class_side = accept_text(r, "class");
  expect(r, ">>");
  peek(r);
  size_t start = r->offset;
  size_t opening = find_bracket(r, start, '[');
  if (opening == r->source->length) fail_expecting(r, "a method body in brackets");
  size_t closing = find_bracket(r, opening + 1, ']');
  if (closing == r->source->length) {
    source_fail(r->job, r->source, opening, "this bracket has no closing ']'");
  }
  char *text = job_copy_text(r->job, r->source->text + start, closing - start);
  text[opening - start] = ' ';
  method->source = (Source){r->source->name, text, closing - start, position_at(r, start)};
  list_add(r->job, &file->methods, method);
  r->offset = closing + 1;
}

TonelFile *tonel_read(Job *job, const Source *source) {
  Reader r = {.job = job, .source = source, .known_position = source->origin};
  TonelFile *file = JOB_NEW(job, TonelFile);
  *file = (TonelFile){.superclass = "nil", .package = "", .format = TONEL_INHERITED_FORMAT};
  read_definition(&r, file);
  while (peek(&r) != 0) read_method(&r, file);
  return file;
}
