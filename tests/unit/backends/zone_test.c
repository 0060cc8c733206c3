// The code zone, and the promises about executable memory. The linker sends the calls of mprotect
// and of the cache flush here, so those promises are checked on CPUs that would forgive a breach.
#include <errno.h>
#include <sys/mman.h>

#include "tests/unit/backends/model.h"
#include "tests/unit/unit.h"
#include "vm/cogit/zone/code_zone.h"
#include "vm/cogit/zone/extents.h"

enum { CODE_CAPACITY = 1 << 17, DATA_CAPACITY = 1 << 16 };

static CodeZone *zone;
static Lir *lir;
static int refused_protection;
// What a CPU that never snoops would execute: code as it was when last flushed.
static uint8_t instruction_cache[CODE_CAPACITY];
static size_t bytes_cleared, protection_changes;

int __real_mprotect(void *start, size_t size, int protection);
void __real_code_pages_flush(uint8_t *at, size_t size);
// libgcc's flush; the compiler calls it only on CPUs that need one.
void __real___clear_cache(char *start, char *end) __attribute__((weak));
int __real___riscv_flush_icache(char *start, char *end, unsigned long flags) __attribute__((weak));

int __wrap_mprotect(void *start, size_t size, int protection) {
  assert_false((protection & PROT_WRITE) != 0 && (protection & PROT_EXEC) != 0);
  protection_changes++;
  if ((protection & refused_protection) == 0) return __real_mprotect(start, size, protection);
  errno = EACCES;
  return -1;
}

void __wrap_code_pages_flush(uint8_t *at, size_t size) {
  for (size_t i = 0; i < size; i++) instruction_cache[(uintptr_t)(at + i) % CODE_CAPACITY] = at[i];
  __real_code_pages_flush(at, size);
}

void __wrap___clear_cache(char *start, char *end) {
  bytes_cleared += (size_t)(end - start);
  if (__real___clear_cache != NULL) __real___clear_cache(start, end);
}

// Any flag would leave out the other threads, and the cores that this one moves to.
int __wrap___riscv_flush_icache(char *start, char *end, unsigned long flags) {
  assert_int_equal(flags, 0);
  bytes_cleared += (size_t)(end - start);
  return __real___riscv_flush_icache(start, end, flags);
}

static int set_up(void **state) {
  (void)state;
  const char *refusal;
  refused_protection = 0;
  zone = code_zone_create(CODE_CAPACITY, DATA_CAPACITY, &refusal);
  lir = code_zone_new_lir(zone);
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  lir_destroy(lir);
  code_zone_destroy(zone);
  return 0;
}

static uint8_t *install_sized(unsigned instructions, void *owner) {
  static int64_t serial;
  lir_reset(lir);
  for (unsigned i = 0; i < instructions; i++) lir_move(lir, LIR_R(0), lir_imm(++serial % 1000));
  lir_return(lir);
  return code_zone_install(zone, lir, owner);
}

static void assert_flushed(const uint8_t *code) {
  for (size_t i = 0; i < code_zone_code_size(zone, code); i++)
    assert_int_equal(instruction_cache[(uintptr_t)(code + i) % CODE_CAPACITY], code[i]);
}

TEST(every_write_is_flushed) {
  for (unsigned instructions = 1; instructions < 5000; instructions *= 3) {
    bytes_cleared = 0;
    uint8_t *code = install_sized(instructions, NULL);
    assert_flushed(code);
    if (strcmp(lir_machine.name, "x86_64") != 0)
      assert_true(bytes_cleared >= code_zone_code_size(zone, code));
    code_zone_free(zone, code);
  }
}

static void assert_not_writable(const uint8_t *address) {
  const uintptr_t code = (uintptr_t)address;
  FILE *maps = fopen("/proc/self/maps", "r");
  assert_non_null(maps);
  char line[1024], found[5] = "";
  while (fgets(line, sizeof line, maps) != NULL) {
    unsigned long start, end;
    char permissions[5];
    if (sscanf(line, "%lx-%lx %4s", &start, &end, permissions) == 3 && code >= start && code < end)
      memcpy(found, permissions, sizeof found);
  }
  fclose(maps);
  assert_string_equal(found, "r-xp");
}

TEST(code_is_not_writable) { assert_not_writable(install_sized(1, NULL)); }

TEST(a_batch_shares_its_changes_of_protection) {
  enum { COUNT = 100 };
  uint8_t *codes[COUNT];
  protection_changes = 0;
  code_zone_begin_batch(zone);
  for (size_t i = 0; i < COUNT; i++) codes[i] = install_sized(100, NULL);
  code_zone_end_batch(zone);
  assert_in_range(protection_changes, 2, COUNT / 10);
  for (size_t i = 0; i < COUNT; i++) {
    assert_flushed(codes[i]);
    assert_not_writable(codes[i]);
  }
}

TEST(a_refusal_is_reported) {
  const char *refusal = NULL;
  refused_protection = PROT_EXEC;
  assert_null(code_zone_create(CODE_CAPACITY, DATA_CAPACITY, &refusal));
  assert_string_equal(refusal, "the system refuses executable memory");
  refused_protection = PROT_WRITE;
  assert_null(install_sized(1, NULL));
  assert_int_equal(code_zone_usage(zone).code_used, 0);
}

TEST(every_address_has_its_owner) {
  uint8_t *codes[40];
  for (unsigned i = 0; i < 40; i++) codes[i] = install_sized(i, &codes[i]);
  for (unsigned i = 0; i < 40; i += 3) code_zone_free(zone, codes[i]);
  for (unsigned i = 0; i < 40; i++) {
    assert_int_equal((uintptr_t)codes[i] % CODE_ZONE_CODE_ALIGNMENT, 0);
    assert_true(code_zone_contains(zone, codes[i]));
    size_t size = i % 3 == 0 ? 0 : code_zone_code_size(zone, codes[i]);
    for (size_t offset = 0; offset <= size; offset++)
      assert_ptr_equal(code_zone_owner(zone, codes[i] + offset), i % 3 == 0 ? NULL : &codes[i]);
  }
  assert_null(code_zone_owner(zone, NULL));
  assert_null(code_zone_owner(zone, codes));
  assert_false(code_zone_contains(zone, code_zone_allocate_data(zone, 8)));
}

TEST(a_full_zone_takes_code_again_once_some_is_freed) {
  uint8_t *first = install_sized(200, NULL), *second = install_sized(200, NULL);
  while (install_sized(200, NULL) != NULL) continue;
  assert_true(code_zone_usage(zone).code_used > CODE_CAPACITY - 2048);
  assert_null(install_sized(300, NULL));
  code_zone_free(zone, first);
  code_zone_free(zone, second);
  assert_ptr_equal(code_zone_install(zone, lir, NULL), first);
}

TEST(data_is_zeroed_and_reused) {
  uint8_t *all = code_zone_allocate_data(zone, DATA_CAPACITY);
  memset(all, 1, DATA_CAPACITY);
  assert_null(code_zone_allocate_data(zone, 0));
  assert_null(code_zone_allocate_data(zone, SIZE_MAX));
  code_zone_free_data(zone, all);
  assert_ptr_equal(code_zone_allocate_data(zone, 33), all);
  assert_int_equal(all[0] | all[32], 0);
  assert_int_equal(code_zone_usage(zone).data_used, 64);
}

TEST(extents_agree_with_a_plain_map) {
  enum { GRANULES = 2000 };
  uint32_t start_of[GRANULES] = {0};  // plus one; zero if free
  Model random = {.seed = 7};
  Extents extents;
  assert_true(extents_init(&extents, GRANULES));
  for (unsigned step = 0; step < 20000; step++) {
    uint32_t granule = (uint32_t)model_random(&random, GRANULES);
    Extent *extent = extents_find(&extents, granule);
    assert_int_equal(extent == NULL ? 0 : extent->start + 1, start_of[granule]);
    if (extent != NULL && step % 3 == 0) {
      memset(start_of + extent->start, 0, extent->length * sizeof *start_of);
      extents_free(&extents, extent);
      continue;
    }
    uint32_t length = 1 + (uint32_t)model_random(&random, step % 2 != 0 ? 8 : 150);
    extent = (step % 5 == 0 ? extents_allocate_in_run : extents_allocate)(&extents, length);
    if (extent == NULL) {
      for (uint32_t i = 0, run = 0; i < GRANULES; i++) {
        run = start_of[i] == 0 ? run + 1 : 0;
        if (run == length) fail_msg("%u free granules were overlooked", length);
      }
      continue;
    }
    for (uint32_t i = extent->start; i < extent->start + length; i++) {
      assert_int_equal(start_of[i], 0);
      start_of[i] = extent->start + 1;
    }
  }
  extents_release(&extents);
}

TEST(a_run_passes_over_holes_only_while_they_are_few) {
  Extents extents;
  assert_true(extents_init(&extents, 1000));
  for (int i = 0; i < 10; i++) extents_allocate(&extents, 10);
  extents_free(&extents, extents_find(&extents, 0));
  assert_int_equal(extents_allocate_in_run(&extents, 10)->start, 100);
  for (uint32_t start = 10; start < 50; start += 10)
    extents_free(&extents, extents_find(&extents, start));
  assert_int_equal(extents_allocate_in_run(&extents, 10)->start, 0);
  extents_release(&extents);
}

#define IN_ZONE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest portable[] = {
      cmocka_unit_test(extents_agree_with_a_plain_map),
      cmocka_unit_test(a_run_passes_over_holes_only_while_they_are_few),
  };
  const struct CMUnitTest tests[] = {
      IN_ZONE(every_write_is_flushed),
      IN_ZONE(code_is_not_writable),
      IN_ZONE(a_batch_shares_its_changes_of_protection),
      IN_ZONE(a_refusal_is_reported),
      IN_ZONE(every_address_has_its_owner),
      IN_ZONE(a_full_zone_takes_code_again_once_some_is_freed),
      IN_ZONE(data_is_zeroed_and_reused),
  };
  int failures = cmocka_run_group_tests(portable, NULL, NULL);
  return failures +
         (lir_machine.general_count == 0 ? 0 : cmocka_run_group_tests(tests, NULL, NULL));
}
