#include "vm/cogit/tiering/queue.h"

#include <stdlib.h>

#include "tests/unit/unit.h"

enum { ROUTINES = 200, STEPS = 20000 };

// Beside a list of each routine's heat, where 0 is absent.
TEST(the_hottest_comes_first_whatever_was_added_or_removed) {
  static OptimizerNotes notes[ROUTINES];
  Routine *routines[ROUTINES];
  uint32_t heat[ROUTINES] = {0};
  for (int i = 0; i < ROUTINES; i++) {
    routines[i] = calloc(1, sizeof(Routine));
    routines[i]->optimizer = &notes[i];
  }
  Queue queue = {0};
  uint64_t seed = 1;
  for (int step = 0; step < STEPS; step++) {
    seed = seed * UINT64_C(6364136223846793005) + 1;
    const uint32_t chosen = (uint32_t)(seed >> 40) % ROUTINES;
    const uint32_t action = seed >> 61;
    if (action == 0) {
      queue_remove(&queue, routines[chosen]);
      heat[chosen] = 0;
    } else if (action == 1 && queue.count > 0) {
      const Request request = queue_take_hottest(&queue);
      for (int i = 0; i < ROUTINES; i++) assert_true(heat[i] <= request.heat);
      assert_int_equal(heat[request.routine->optimizer - notes], request.heat);
      heat[request.routine->optimizer - notes] = 0;
    } else {
      queue_add(&queue, (Request){routines[chosen], NULL, action, 0});
      heat[chosen] += action;
    }
  }
  for (int i = 0; i < ROUTINES; i++) {
    assert_int_equal(heat[i] != 0, notes[i].queue_place != 0);
    free(routines[i]);
  }
  free(queue.requests);
}

static Request merged(uint32_t first_lapse, uint32_t second_lapse) {
  OptimizerNotes notes = {0};
  Routine routine = {.optimizer = &notes};
  Queue queue = {0};
  queue_add(&queue, (Request){&routine, NULL, 1, first_lapse});
  queue_add(&queue, (Request){&routine, NULL, 1, second_lapse});
  const Request request = {.lapses_at = queue_take_hottest(&queue).lapses_at};
  free(queue.requests);
  return request;
}

TEST(asking_again_puts_off_the_lapse) {
  assert_false(request_has_lapsed(merged(10, 20), 19));
  assert_true(request_has_lapsed(merged(10, 20), 20));
}

TEST(a_request_that_would_not_be_made_again_never_lapses) {
  assert_false(request_has_lapsed(merged(0, 20), UINT32_MAX));
  assert_false(request_has_lapsed(merged(10, 0), UINT32_MAX));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_hottest_comes_first_whatever_was_added_or_removed),
      cmocka_unit_test(asking_again_puts_off_the_lapse),
      cmocka_unit_test(a_request_that_would_not_be_made_again_never_lapses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
