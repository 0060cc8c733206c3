// The library that the tests of foreign calls load.
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For each type: a function that answers its argument, and one that passes it through a callback.
#define RELAY(name, Type)                        \
  Type same_##name(Type value) { return value; } \
  Type relay_##name(Type (*callback)(Type), Type value) { return callback(value); }

// Between them they go in integer registers, float registers, both, and memory.
typedef struct Pair {
  int8_t small;
  int32_t large;
} Pair;

typedef struct Triple {
  float x, y, z;
} Triple;

typedef struct Mixed {
  double real;
  uint64_t whole;
} Mixed;

typedef struct Nested {
  uint8_t tag;
  Mixed mixed;
  Pair pair;
  Triple triple;
} Nested;

RELAY(int8, int8_t)
RELAY(uint8, uint8_t)
RELAY(int16, int16_t)
RELAY(uint16, uint16_t)
RELAY(int32, int32_t)
RELAY(uint32, uint32_t)
RELAY(int64, int64_t)
RELAY(uint64, uint64_t)
RELAY(float, float)
RELAY(double, double)
RELAY(pointer, void *)
RELAY(pair, Pair)
RELAY(triple, Triple)
RELAY(mixed, Mixed)
RELAY(nested, Nested)

size_t size_of_nested(void) { return sizeof(Nested); }

double sum_nested(Nested n) {
  return n.tag + n.mixed.real + (double)n.mixed.whole + n.pair.small + n.pair.large + n.triple.x +
         n.triple.y + n.triple.z;
}

// A compiler compares whole registers here, so it matters how the caller extended the argument.
int32_t is_largest_uint32(uint32_t value) { return value == UINT32_MAX; }

// Each argument becomes a decimal digit, so one that is out of place shows.
int64_t six_digits(int8_t a, uint16_t b, int32_t c, int64_t d, uint8_t e, int16_t f) {
  return ((((a * INT64_C(10) + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f;
}

int64_t twelve_digits(int8_t a, uint16_t b, int32_t c, int64_t d, uint8_t e, int16_t f, double g,
                      int32_t h, float i, int8_t j, int8_t k, int64_t l) {
  return six_digits(a, b, c, d, e, f) * 1000000 +
         six_digits((int8_t)g, (uint16_t)h, (int32_t)i, j, (uint8_t)k, (int16_t)l);
}

// `kinds` has an i for each int that follows, and a d for each double.
double sum_variadic(const char *kinds, ...) {
  va_list values;
  double sum = 0;
  va_start(values, kinds);
  for (; *kinds != '\0'; kinds++) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the types differ
    sum += *kinds == 'i' ? va_arg(values, int) : va_arg(values, double);
  }
  va_end(values);
  return sum;
}

uint64_t thread_identity(void) { return (uint64_t)pthread_self(); }

bool can_be_terminated(void) {
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, NULL, &blocked);
  return !sigismember(&blocked, SIGTERM);
}

// A gate that one thread waits at until another opens it.
static pthread_mutex_t gate_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gate_opened = PTHREAD_COND_INITIALIZER;
static int32_t gate_value;

int32_t await_gate(void) {
  pthread_mutex_lock(&gate_lock);
  while (gate_value == 0) pthread_cond_wait(&gate_opened, &gate_lock);
  int32_t value = gate_value;
  gate_value = 0;
  pthread_mutex_unlock(&gate_lock);
  return value;
}

void open_gate(int32_t value) {
  pthread_mutex_lock(&gate_lock);
  gate_value = value;
  pthread_cond_signal(&gate_opened);
  pthread_mutex_unlock(&gate_lock);
}

typedef struct Caller {
  pthread_t thread;
  int32_t (*callback)(int32_t);
  int32_t count;
  int64_t sum;
} Caller;

static void *call_repeatedly(void *argument) {
  Caller *caller = argument;
  for (int32_t i = 1; i <= caller->count; i++) caller->sum += caller->callback(i);
  return NULL;
}

// Four new threads each add up what the callback answers for 1 to `count`.
int64_t sum_on_threads(int32_t (*callback)(int32_t), int32_t count) {
  enum { THREADS = 4 };
  Caller callers[THREADS];
  int64_t sum = 0;
  for (int i = 0; i < THREADS; i++) {
    callers[i] = (Caller){.callback = callback, .count = count};
    pthread_create(&callers[i].thread, NULL, call_repeatedly, &callers[i]);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(callers[i].thread, NULL);
    sum += callers[i].sum;
  }
  return sum;
}
