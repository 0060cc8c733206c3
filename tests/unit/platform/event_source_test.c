// No test measures time: what must happen is waited for without a limit.
#include "vm/runtime/scheduling/event_source.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/poller.h"
#include "platform/signals.h"
#include "platform/system.h"
#include "tests/unit/unit.h"

static const int64_t HOUR = INT64_C(3600) * 1000000;

static EventSource *source;
static atomic_int notices;
static int ends[2];
static int calls;
static uint32_t last_ready;

static void count_notice(void *unused) {
  (void)unused;
  notices++;
}

static void record(void *data, int descriptor, uint32_t ready) {
  assert_int_equal(*(int *)data, descriptor);
  calls++;
  last_ready = ready;
}

static int set_up(void **state) {
  (void)state;
  notices = calls = 0;
  last_ready = 0;
  source = event_source_create(count_notice, NULL);
  return !source || socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
}

static int tear_down(void **state) {
  (void)state;
  event_source_forget(source, ends[0]);
  event_source_destroy(source);
  close(ends[0]);
  close(ends[1]);
  return 0;
}

static void watch(uint32_t interests) {
  assert_true(event_source_watch(source, ends[0], interests, record, &ends[0]));
}

static void send_byte(int descriptor) { assert_int_equal(write(descriptor, "x", 1), 1); }

static uint64_t now(void) { return platform_utc_microseconds() + INT64_C(2177452800) * 1000000; }

// As a VM that never goes idle would.
static void poll_when_notified(void) {
  while (!atomic_exchange(&notices, 0)) usleep(200);
  event_source_poll(source);
}

TEST(an_interest_fires_once) {
  watch(IO_READABLE);
  event_source_poll(source);
  assert_int_equal(calls, 0);
  send_byte(ends[1]);
  event_source_wait(source, -1);
  event_source_poll(source);
  assert_int_equal(calls, 1);
  assert_int_equal(last_ready, IO_READABLE);
  watch(IO_READABLE);
  event_source_poll(source);
  assert_int_equal(calls, 2);
}

TEST(the_other_direction_stays_watched) {
  watch(IO_READABLE);
  watch(IO_WRITABLE);
  event_source_wait(source, -1);
  assert_int_equal(last_ready, IO_WRITABLE);
  send_byte(ends[1]);
  event_source_wait(source, -1);
  assert_int_equal(last_ready, IO_READABLE);
  assert_int_equal(calls, 2);
}

TEST(a_half_close_is_only_readable) {
  watch(IO_READABLE);
  shutdown(ends[1], SHUT_WR);
  event_source_wait(source, -1);
  assert_int_equal(last_ready, IO_READABLE);
}

TEST(a_broken_connection_is_reported_once) {
  watch(IO_WRITABLE);
  close(ends[1]);
  ends[1] = -1;
  event_source_wait(source, -1);
  event_source_wait(source, 2000);
  assert_int_equal(last_ready, IO_WRITABLE | IO_BROKEN);
  assert_int_equal(calls, 1);
}

TEST(a_forgotten_descriptor_is_silent) {
  watch(IO_READABLE | IO_WRITABLE);
  event_source_forget(source, ends[0]);
  send_byte(ends[1]);
  event_source_wait(source, 2000);
  assert_int_equal(calls, 0);
}

TEST(files_and_bad_descriptors_are_refused) {
  FILE *file = tmpfile();
  assert_false(event_source_watch(source, fileno(file), IO_READABLE, record, NULL));
  assert_false(event_source_watch(source, -1, IO_READABLE, record, NULL));
  fclose(file);
}

TEST(the_end_of_a_named_pipe_is_readable) {
  const char *folder = getenv("TEST_TMPDIR");
  char path[4096];
  snprintf(path, sizeof path, "%s/pipe-%d", folder ? folder : ".", (int)getpid());
  assert_int_equal(mkfifo(path, 0600), 0);
  int reader = open(path, O_RDONLY | O_NONBLOCK);
  int writer = open(path, O_WRONLY);
  unlink(path);
  assert_true(event_source_watch(source, reader, IO_READABLE, record, &reader));
  event_source_wait(source, 120000);
  assert_int_equal(calls, 0);
  assert_false(platform_descriptor_is_readable(reader));
  close(writer);
  while (!calls) event_source_wait(source, -1);
  assert_true(last_ready & IO_READABLE);
  assert_true(platform_descriptor_is_readable(reader));
  event_source_forget(source, reader);
  close(reader);
}

TEST(a_busy_vm_hears_of_input) {
  watch(IO_READABLE);
  for (int round = 0; round < 3; round++) poll_when_notified();
  send_byte(ends[1]);
  while (!calls) poll_when_notified();
  assert_int_equal(last_ready, IO_READABLE);
}

TEST(a_poll_that_is_put_off_comes_again_but_not_for_ever) {
  watch(IO_READABLE);
  send_byte(ends[1]);
  for (int poll = 0; poll < 2; poll++) {
    int put_offs = -1;
    do {
      while (!atomic_exchange(&notices, 0)) usleep(200);
      assert_in_range(++put_offs, 0, 100);
    } while (event_source_put_off_poll(source));
    assert_int_not_equal(put_offs, 0);
    assert_int_equal(calls, poll);
    event_source_poll(source);
    assert_int_equal(calls, poll + 1);
    watch(IO_READABLE);
  }
}

TEST(a_busy_vm_hears_of_the_deadline) {
  event_source_set_deadline(source, now() + HOUR);
  event_source_wait(source, 6000);
  uint64_t deadline = now() + 3000;
  event_source_set_deadline(source, deadline);
  do {
    poll_when_notified();
  } while (now() < deadline);
}

TEST(nothing_watched_means_no_notice) {
  event_source_poll(source);
  event_source_wait(source, 1000);
  usleep(10000);
  assert_int_equal(notices, 0);
}

TEST(waiting_lasts_until_the_deadline) {
  uint64_t deadline = now() + 5000;
  event_source_set_deadline(source, deadline);
  event_source_wait(source, -1);
  assert_true(now() >= deadline);
}

static void *step_clock(void *unused) {
  usleep(2000);
  platform_clock_shift(2 * HOUR, 0);
  return unused;
}

TEST(a_step_of_the_clock_brings_the_deadline) {
  uint64_t deadline = now() + HOUR;
  event_source_set_deadline(source, deadline);
  pthread_t thread;
  assert_true(platform_thread_start(&thread, 0, step_clock, NULL));
  event_source_wait(source, -1);
  assert_true(now() >= deadline);
  pthread_join(thread, NULL);
}

enum { WAKE_UPS = 300 };
static atomic_int asked, answered;

static void *keep_waking(void *unused) {
  while (asked < WAKE_UPS) {
    asked++;
    event_source_wake(source);
    while (answered < asked) usleep(10);
  }
  return unused;
}

TEST(no_wake_up_is_lost) {
  pthread_t thread;
  assert_true(platform_thread_start(&thread, 0, keep_waking, NULL));
  while (answered < WAKE_UPS) {
    event_source_wait(source, -1);
    answered = asked;
  }
  pthread_join(thread, NULL);
}

TEST(a_forgotten_wake_up_does_not_end_the_next_wait) {
  enum { NAP = 5000 };
  event_source_wake(source);
  event_source_forget_wakes(source);
  int64_t start = platform_monotonic_microseconds();
  event_source_wait(source, NAP);
  assert_true(platform_monotonic_microseconds() - start >= NAP);
}

TEST(there_is_no_limit_at_1024_descriptors) {
  enum { PAIRS = 600 };
  static int pairs[PAIRS][2];
  for (int i = 0; i < PAIRS; i++) {
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, pairs[i]), 0);
    assert_true(event_source_watch(source, pairs[i][0], IO_READABLE, record, &pairs[i][0]));
    send_byte(pairs[i][1]);
  }
  while (calls < PAIRS) event_source_wait(source, -1);
  for (int i = 0; i < PAIRS; i++) {
    event_source_forget(source, pairs[i][0]);
    close(pairs[i][0]);
    close(pairs[i][1]);
  }
  assert_int_equal(calls, PAIRS);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  platform_prepare_process();
  const struct CMUnitTest tests[] = {
      CASE(an_interest_fires_once),
      CASE(the_other_direction_stays_watched),
      CASE(a_half_close_is_only_readable),
      CASE(a_broken_connection_is_reported_once),
      CASE(a_forgotten_descriptor_is_silent),
      CASE(files_and_bad_descriptors_are_refused),
      CASE(the_end_of_a_named_pipe_is_readable),
      CASE(a_busy_vm_hears_of_input),
      CASE(a_poll_that_is_put_off_comes_again_but_not_for_ever),
      CASE(a_busy_vm_hears_of_the_deadline),
      CASE(nothing_watched_means_no_notice),
      CASE(waiting_lasts_until_the_deadline),
      CASE(a_step_of_the_clock_brings_the_deadline),
      CASE(no_wake_up_is_lost),
      CASE(a_forgotten_wake_up_does_not_end_the_next_wait),
      CASE(there_is_no_limit_at_1024_descriptors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
