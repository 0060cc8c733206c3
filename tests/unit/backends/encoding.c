#include "tests/unit/backends/encoding.h"

#include "tests/unit/backends/model.h"
#include "vm/cogit/lir/backend.h"

Lir *lir;

int encoding_set_up(void **state) {
  (void)state;
  lir = lir_create(CODE, CODE_END - CODE, 256 << 20);
  lir_set_checking(lir, true);
  return 0;
}

int encoding_tear_down(void **state) {
  (void)state;
  lir_destroy(lir);
  return 0;
}

static bool is_filler(const char *text) {
  return strncmp(text, "nop", 3) == 0 || strcmp(text, "brk #0") == 0 || strcmp(text, "int3") == 0 ||
         strcmp(text, "ebreak") == 0;
}

const char *encoding_text(void) {
  static char text[2048];
  size_t size = lir_assemble(lir), used = 0;
  lir_set_pool(lir, (void *)POOL);
  const uint8_t *code = size == 0 ? NULL : lir_link(lir, CODE);
  if (size != 0) size = lir_instruction_bytes(lir);
  text[0] = '\0';
  for (size_t offset = 0, filler = 0; offset < size;) {
    char one[128];
    // A long run of one filler would take the disassembler seconds.
    if (filler != 0 && size - offset >= filler &&
        memcmp(code + offset, code + offset - filler, filler) == 0) {
      offset += filler;
      continue;
    }
    size_t length =
        backend_disassemble(code + offset, size - offset, CODE + offset, one, sizeof one);
    offset += length;
    if (one[0] == '.') fail_msg("cannot disassemble %s after %s", one, text);
    filler = is_filler(one) ? length : 0;
    if (filler != 0) continue;
    used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", used == 0 ? "" : "; ", one);
    assert_true(used < sizeof text);
  }
  lir_reset(lir);
  return text;
}

const char *formatted(const char *format, ...) {
  static char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return text;
}

LirLabel top(void) { return lir_here(lir); }

void pad(size_t bytes) {
  size_t step = strcmp(lir_machine.name, "x86_64") == 0 ? 1 : 4;
  assert_int_equal(bytes % step, 0);
  for (size_t done = 0; done < bytes; done += step) lir_trap(lir);
}

void forward(Reference *reference, size_t padding) {
  LirLabel label = lir_new_label(lir);
  reference(label);
  pad(padding);
  lir_bind(lir, label);
}

void backward(Reference *reference, size_t padding) {
  LirLabel label = top();
  pad(padding);
  reference(label);
}

void encoding_sweep(void (*inspect)(const char *text)) {
  Model models[] = {{5, POOL, true}, {6, FAR, false}};
  for (LirOpcode opcode = 0; opcode < LIR_OPCODE_COUNT; opcode++) {
    for (unsigned i = 0; model_covers(lir, opcode) && i < 300; i++) {
      ModelState state;
      lir_emit(lir, model_generate(&models[i % 2], &state, opcode, top()));
      inspect(encoding_text());
    }
  }
}
