// Which deadlines an idle server may sleep past. tests/system/server tries the whole in an image.
#include "vm/runtime/scheduling/dozing.h"

#include <unistd.h>

#include "tests/unit/primitives/machine.h"
#include "tests/unit/unit.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"

enum { MILLISECOND = 1000, SECOND = 1000000, DOZE = 100 * MILLISECOND };

static Vm *vm;
static int pipe_ends[2];

static void ignore_event(void *data, int descriptor, uint32_t ready) {
  (void)data;
  (void)descriptor;
  (void)ready;
}

static Oop queue_new_process(void) {
  const Oop process = heap_clone(&vm->heap, scheduler_active_process(vm));
  scheduler_make_runnable(vm, process, false);
  return process;
}

// A server that has long been quiet, in which a saved process has just asked for a delay.
static int set_up(void **state) {
  (void)state;
  vm = machine_create();
  vm->dozing = (Dozing){.quiet_since = -SECOND, .saved_count = 1, .saved = {queue_new_process()}};
  return pipe(pipe_ends) != 0 ||
         !event_source_watch(vm->event_source, pipe_ends[0], IO_READABLE, ignore_event, NULL);
}

static int tear_down(void **state) {
  (void)state;
  vm_destroy(vm);
  return close(pipe_ends[0]) | close(pipe_ends[1]);
}

static uint64_t wake_time(uint64_t previous, uint64_t deadline) {
  dozing_note_deadline(vm, previous, deadline);
  return dozing_wake_time(vm, deadline);
}

TEST(a_short_delay_of_a_saved_process_is_drawn_out) {
  const uint64_t now = events_clock();
  const uint64_t wake = wake_time(UINT64_MAX, now + MILLISECOND);
  assert_in_range(wake, now + DOZE, events_clock() + DOZE);
}

TEST(the_next_delay_of_another_process_is_kept) {
  const uint64_t now = events_clock();
  assert_int_equal(wake_time(now + DOZE / 2, now + MILLISECOND), now + DOZE / 2);
}

TEST(a_long_delay_is_kept) {
  const uint64_t deadline = events_clock() + UINT64_C(3600) * SECOND;
  assert_int_equal(wake_time(UINT64_MAX, deadline), deadline);
}

TEST(a_deadline_is_kept_unless_it_is_surely_the_saved_process_s) {
  const uint64_t deadline = events_clock() + MILLISECOND;
  assert_int_equal(wake_time(0, deadline), deadline);
  assert_int_equal(wake_time(deadline, deadline), deadline);
  assert_int_equal(wake_time(deadline - 1, deadline), deadline);
  queue_new_process();
  assert_int_equal(wake_time(UINT64_MAX, deadline), deadline);
}

TEST(input_or_output_ends_dozing) {
  const uint64_t deadline = events_clock() + MILLISECOND;
  dozing_note_io(vm);
  assert_int_equal(wake_time(UINT64_MAX, deadline), deadline);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(a_short_delay_of_a_saved_process_is_drawn_out),
      CASE(the_next_delay_of_another_process_is_kept),
      CASE(a_long_delay_is_kept),
      CASE(a_deadline_is_kept_unless_it_is_surely_the_saved_process_s),
      CASE(input_or_output_ends_dozing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
