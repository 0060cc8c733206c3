// Compares what a back end emits with its disassembler's reading. Nothing is executed.
#ifndef TESTS_UNIT_BACKENDS_ENCODING_H
#define TESTS_UNIT_BACKENDS_ENCODING_H

#include "tests/unit/unit.h"
#include "vm/cogit/lir/lir.h"

// An imaginary zone of the largest size. The code is linked at its start.
#define CODE INT64_C(0x1000000000)
#define CODE_END (CODE + (128 << 20))
#define POOL (CODE_END + 0x10)
#define FAR INT64_C(0x7f1234567000)

extern Lir *lir;

int encoding_set_up(void **state);
int encoding_tear_down(void **state);

// Assembles and resets `lir`; answers its instructions joined by "; ", without no-ops and traps.
// Fails if the disassembler rejects any of it.
const char *encoding_text(void);

__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

#define EXPECT(emission, text)                  \
  do {                                          \
    emission;                                   \
    assert_string_equal(encoding_text(), text); \
  } while (0)

static inline LirOperand at(int64_t address) { return lir_absolute((void *)address); }

// A label at the start of the code.
LirLabel top(void);
// That many bytes of traps, a multiple of the size of one.
void pad(size_t bytes);

// A reference to a label that is `padding` bytes after it, or before it.
typedef void Reference(LirLabel label);
void forward(Reference *reference, size_t padding);
void backward(Reference *reference, size_t padding);

// Gives `inspect` the text of many random instances of every instruction that the model covers.
void encoding_sweep(void (*inspect)(const char *text));

#endif
