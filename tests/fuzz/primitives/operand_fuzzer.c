// Calls primitives with operands of every kind. None may crash, damage the heap, change a read-only
// object, change anything and then fail, or do what its row rules out.
// Usage: operand_fuzzer FIRST_SEED LAST_SEED
//
// Left out are the primitives that need a running process, and all that reach outside the VM:
// files, sockets and foreign memory.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/primitives/machine.h"
#include "vm/runtime/sends/effects.h"

enum { CALLS_PER_SEED = 10000, POOL_SIZE = 96, MOST_OPERANDS = 8, MOST_TARGETS = 400 };

static const uint16_t number_ranges[][2] = {
    {1, 18},    {20, 64},   {68, 71},   {73, 75},   {79, 79},   {105, 105}, {110, 111},
    {115, 115}, {132, 132}, {143, 145}, {148, 149}, {156, 160}, {163, 166}, {168, 171},
    {173, 176}, {181, 181}, {541, 559}, {571, 573}, {596, 629}};
static const char *const modules[] = {"DSAPrims",  "FloatArrayPlugin",    "LargeIntegers",
                                      "MD5Plugin", "MiscPrimitivePlugin", "UUIDPlugin",
                                      "ZipPlugin"};

static NamedPrimitive targets[MOST_TARGETS];
static uint32_t numbers[MOST_TARGETS];
static size_t target_count;
static Vm *vm;
static uint64_t state;
// Objects that primitives may change at will: nothing of the image is among them.
static Oop pool;

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define ANY_OF(array) ((array)[below(COUNT(array))])

static uint64_t below(uint64_t limit) { return machine_random(&state) % limit; }

static void find_targets(void) {
  for (size_t i = 0; i < COUNT(number_ranges); i++) {
    for (uint32_t number = number_ranges[i][0]; number <= number_ranges[i][1]; number++) {
      const Primitive *found = primitive_find_numbered(number);
      if (found == NULL) continue;
      numbers[target_count] = number;
      targets[target_count++] = (NamedPrimitive){"number", *found};
    }
  }
  for (const Plugin *plugin = primitive_first_plugin(); plugin != NULL; plugin = plugin->next) {
    for (size_t i = 0; i < COUNT(modules); i++) {
      if (strcmp(plugin->module, modules[i]) != 0) continue;
      for (size_t j = 0; j < plugin->count; j++) targets[target_count++] = plugin->primitives[j];
    }
  }
}

// ---- Operands ----

static Oop any_immediate(void) {
  static const int64_t edges[] = {
      -1,        255,       256, 65536, INT32_MAX,         UINT32_MAX,
      1LL << 40, INT32_MIN, 61,  -64,   SMALL_INTEGER_MAX, SMALL_INTEGER_MIN};
  switch (below(8)) {
    case 0:
      return character_from(below(2) == 0 ? 65 : CHARACTER_MAX);
    case 1:
      return small_float_from(below(4) == 0 ? 0.0 : (double)below(100) - 49.5);
    case 2:
      return small_integer_from(ANY_OF(edges));
    case 3:
      return small_integer_from((int64_t)below(70));
    default:
      return small_integer_from((int64_t)below(5));
  }
}

static Oop new_class(uint32_t format) {
  Oop class_object = heap_new_array(&vm->heap, CLASS_MINIMUM_SLOTS);
  int64_t fixed = format_is_pointers(format) && format != FORMAT_INDEXABLE ? (int64_t)below(4) : 0;
  object_init_slot(class_object, CLASS_FORMAT, small_integer_from((int64_t)format << 16 | fixed));
  return class_object;
}

static Oop new_bits(uint32_t class_index, uint32_t format, size_t byte_count) {
  Oop object =
      heap_new_bits(&vm->heap, class_index, format, byte_count >> format_element_shift(format));
  uint64_t limit = below(2) == 0 ? 256 : 3;
  for (size_t i = 0; i < object_byte_count(object); i++) {
    object_bytes(object)[i] = (uint8_t)below(limit);
  }
  return object;
}

static Oop new_object(void) {
  static const size_t sizes[] = {0, 1, 3, 7, 8, 9, 16, 20, 64, 256, 320, 2100};
  static const uint32_t formats[] = {0, 1, 2, 2, 3, 4, 5, 9, 10, 10, 12, 16, 16, 16, 16, 24};
  static const double floats[] = {INFINITY, NAN, 1e300, 5e-324};
  uint32_t format = ANY_OF(formats);
  size_t size = ANY_OF(sizes);
  switch (below(10)) {
    case 0:
      return new_class((uint32_t)below(32));
    case 1:
      return new_bits(CLASS_INDEX_LARGE_NEGATIVE_INTEGER + (uint32_t)below(2), FORMAT_BYTES, size);
    case 2:
      return support_from_double(vm, ANY_OF(floats));
    default:
      break;
  }
  Oop class_object = new_class(format);
  if (format_is_bits(format)) {
    return new_bits(heap_class_index(&vm->heap, class_object), format, size);
  }
  Oop args[] = {class_object, small_integer_from(format_is_indexable(format) ? (int64_t)size : 0),
                small_integer_from((int64_t)below(4))};
  Oop object = format == FORMAT_COMPILED_CODE ? machine_call_numbered(vm, 79, args, 2)
                                              : machine_call_numbered(vm, 71, args, 1);
  return outcome_is_object(object) ? object : class_object;
}

static Oop any_operand(void) {
  if (below(2) == 0) return any_immediate();
  Oop object = object_slot(pool, below(POOL_SIZE));
  return below(16) == 0 ? vm_boolean(vm, below(2) == 0) : object;
}

// ---- Checking ----

static uint64_t fingerprint(Oop object) {
  if (oop_is_immediate(object)) return object;
  uint64_t sum = object_class_index(object) * 32 + object_format(object);
  for (size_t i = 0; i < object_slot_count(object); i++) sum = sum * 31 + object_slot(object, i);
  return sum;
}

// NULL if all is well.
static const char *call(size_t target, uint64_t *successes) {
  const Primitive *primitive = &targets[target].primitive;
  uint32_t count = primitive->min_arguments +
                   (uint32_t)below(primitive->max_arguments - primitive->min_arguments + 1U);
  Oop args[MOST_OPERANDS] = {0};
  uint64_t before[MOST_OPERANDS] = {0};
  for (uint32_t i = 0; i <= count; i++) {
    args[i] = any_operand();
    before[i] = fingerprint(args[i]);
  }
  Oop outcome = 0;
  const char *finding = effects_check(vm, primitive, args, count, &outcome);
  if (finding != NULL) return finding;
  for (uint32_t i = 0; i <= count; i++) {
    if (fingerprint(args[i]) == before[i]) continue;
    if (!outcome_is_object(outcome)) return "it failed, but changed an operand";
    if (object_is_immutable(args[i])) return "it changed a read-only object";
  }
  if (outcome == 0) return "it answered nothing";
  *successes += outcome_is_object(outcome);
  // A class of the image must not come within reach.
  if (oop_is_pointer(outcome) && heap_is_young(&vm->heap, outcome) &&
      object_slot_count(outcome) < 1000 && below(4) == 0) {
    heap_store(&vm->heap, pool, below(POOL_SIZE), outcome);
  }
  return NULL;
}

static bool run_seed(uint64_t seed, uint64_t *successes) {
  state = seed;
  for (size_t i = 0; i < POOL_SIZE; i++) {
    Oop object = new_object();
    if (below(8) == 0 && oop_is_bits(object)) object_set_flag(object, HEADER_IMMUTABLE);
    heap_store(&vm->heap, pool, i, object);
  }
  for (int i = 0; i < CALLS_PER_SEED; i++) {
    size_t target = below(target_count);
    const char *problem = call(target, successes);
    if (problem != NULL) {
      printf("seed %" PRIu64 ", %s %u: %s\n", seed, targets[target].name, numbers[target], problem);
      return false;
    }
    heap_collect_if_requested(&vm->heap);
  }
  char message[256];
  bool is_sound = heap_verify(&vm->heap, message, sizeof message);
  if (!is_sound) printf("seed %" PRIu64 ": %s\n", seed, message);
  heap_collect_full(&vm->heap);
  return is_sound;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  vm = machine_create();
  find_targets();
  pool = heap_new_array(&vm->heap, POOL_SIZE);
  heap_push_root(&vm->heap, &pool);
  uint64_t calls = 0;
  uint64_t successes = 0;
  for (uint64_t seed = strtoull(argv[1], NULL, 10); seed <= strtoull(argv[2], NULL, 10); seed++) {
    if (!run_seed(seed, &successes)) return 1;
    calls += CALLS_PER_SEED;
  }
  printf("%" PRIu64 " calls of %zu primitives, %" PRIu64 " succeeded\n", calls, target_count,
         successes);
  // Operands that nearly always failed would prove little.
  return successes > calls / 10 ? 0 : 1;
}
