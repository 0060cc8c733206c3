// The index of dependents, against a plain array that says which key each link has.
#include "vm/runtime/sends/dependents.h"

#include "tests/unit/unit.h"

enum { LINKS = 3000, KEYS = 1500, STEPS = 60000, STEPS_PER_CHECK = 1000 };

static Dependent links[LINKS];
static uint64_t keys[LINKS];  // 0: in no index.

static uint32_t random_below(uint32_t limit) {
  static uint64_t seed = 1;
  seed = seed * UINT64_C(6364136223846793005) + 1;
  return (uint32_t)(seed >> 33) % limit;
}

static void assert_agrees(const DependentIndex *index) {
  uint32_t expected[KEYS + 1] = {0};
  for (uint32_t i = 0; i < LINKS; i++) expected[keys[i]]++;
  for (uint64_t key = 1; key <= KEYS; key++) {
    uint32_t found = 0;
    for (const Dependent *link = dependents_of(index, key); link != NULL; link = link->next) {
      assert_ptr_equal(link->owner, &keys[link - links]);
      assert_int_equal(keys[link - links], key);
      found++;
    }
    assert_int_equal(found, expected[key]);
  }
}

TEST(each_key_leads_to_its_links_and_no_others) {
  DependentIndex index = {0};
  assert_null(dependents_of(&index, 1));
  for (uint32_t step = 0; step < STEPS; step++) {
    const uint32_t i = random_below(LINKS);
    const uint64_t key = 1 + random_below(KEYS);
    if (random_below(2) == 0) {
      dependents_remove(&index, &links[i]);
      keys[i] = 0;
      continue;
    }
    if (keys[i] == 0) {
      dependents_add(NULL, &index, &links[i], key, &keys[i]);
    } else {
      dependents_change_key(NULL, &index, &links[i], key);
    }
    keys[i] = key;
    if (step % STEPS_PER_CHECK < 2) assert_agrees(&index);
  }
  assert_agrees(&index);
  for (uint32_t i = 0; i < LINKS; i++) dependents_remove(&index, &links[i]);
  assert_int_equal(index.key_count, 0);
  dependents_clear(&index);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_key_leads_to_its_links_and_no_others)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
