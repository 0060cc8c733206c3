#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/dynamic_library.h"
#include "platform/helper.h"
#include "platform/signals.h"
#include "platform/stream.h"
#include "platform/system.h"
#include "platform/virtual_memory.h"
#include "tests/unit/unit.h"

TEST(clocks_shift_separately) {
  const int64_t day = INT64_C(86400) * 1000000;
  int64_t utc = platform_utc_microseconds();
  int64_t monotonic = platform_monotonic_microseconds();
  assert_in_range(utc / 1000000, time(NULL) - 600, time(NULL) + 600);
  platform_clock_shift(-2 * day, 7 * day);
  assert_true(platform_utc_microseconds() < utc - day);
  assert_true(platform_monotonic_microseconds() >= monotonic + 7 * day);
}

TEST(the_zone_offset_follows_daylight_saving) {
  const int64_t january = 1704067200, july = 1719792000;
  setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  tzset();
  assert_int_equal(platform_time_zone_offset_seconds(january), 3600);
  assert_int_equal(platform_time_zone_offset_seconds(july), 7200);
}

TEST(pages_given_back_read_as_zero) {
  size_t page = platform_page_size();
  assert_int_equal(platform_round_up_to_pages(page + 1), 2 * page);
  char *pages = platform_memory_reserve(NULL, 3 * page);
  assert_true(platform_memory_commit(pages, 3 * page));
  platform_memory_prefault(pages, 3 * page);
  memset(pages, 7, 3 * page);
  platform_memory_decommit(pages, page);
  platform_memory_discard(pages + page, page);
  assert_true(platform_memory_commit(pages, page));
  assert_int_equal(pages[0], 0);
  assert_int_equal(pages[2 * page - 1], 0);
  assert_int_equal(pages[2 * page], 7);

  char *elsewhere = platform_memory_reserve(pages, page);
  assert_non_null(elsewhere);
  assert_ptr_not_equal(elsewhere, pages);
  platform_memory_release(elsewhere, page);
  platform_memory_release(pages, 3 * page);
}

TEST(the_memory_limit_is_plausible) {
  assert_in_range(platform_memory_limit(), 16 << 20, platform_physical_memory());
}

TEST(the_executable_is_found) {
  assert_int_equal(platform_executable_path()[0], '/');
  assert_non_null(strstr(platform_executable_path(), "platform_test"));
}

TEST(libraries_open_or_say_why_not) {
  assert_null(platform_library_open("libabsent-from-here.so"));
  assert_non_null(strstr(platform_library_error(), "libabsent-from-here"));
  void *library = platform_library_open(NULL);
  assert_non_null(platform_library_symbol(library, "strlen"));
  assert_null(platform_library_symbol(library, "no_such_symbol"));
}

TEST(only_open_streams_are_taken_for_streams) {
  FILE *stream = tmpfile();
  const volatile uintptr_t address = (uintptr_t)stream;
  assert_true(platform_is_open_stream(stream));
  assert_true(platform_is_open_stream(stderr));
  assert_false(platform_is_open_stream(NULL));
  assert_false(platform_is_open_stream(&stream));
  assert_false(platform_is_open_stream((void *)UINT64_C(0x6161616161616161)));
  fclose(stream);
  assert_false(platform_is_open_stream((void *)address));
}

static volatile sig_atomic_t on_signal_stack;

static void spoil_errno(int signal_number) {
  stack_t stack;
  sigaltstack(NULL, &stack);
  on_signal_stack = stack.ss_flags & SS_ONSTACK;
  errno = signal_number;
}

TEST(a_stream_goes_on_from_a_fresh_seek_whatever_it_had_buffered) {
  FILE *stream = tmpfile();
  assert_non_null(stream);
  char text[8] = {0};
  assert_true(fputs("abcdef", stream) >= 0);
  assert_true(platform_stream_seek_afresh(stream, 1));
  assert_int_equal(getc(stream), 'b');
  assert_true(platform_stream_seek_afresh(stream, 4));
  assert_int_equal(ftello(stream), 4);
  assert_int_equal(fread(text, 1, 7, stream), 2);
  assert_true(platform_stream_seek_afresh(stream, 2));
  assert_false(feof(stream));
  assert_int_equal(putc('X', stream), 'X');
  assert_int_equal(fseeko(stream, -3, SEEK_CUR), 0);
  assert_int_equal(fread(text, 1, 7, stream), 6);
  assert_string_equal(text, "abXdef");
  fclose(stream);
}

static void count_run(void *runs) { ++*(_Atomic int *)runs; }

// Each ends at once, so that some have ended before they are placed.
TEST(helpers_run_once_and_leave_their_owner_its_cores) {
  static _Atomic int runs;
  const bool had_second_core = platform_has_second_core();
  for (int i = 0; i < 200; i++) {
    PlatformHelper *helper = platform_helper_start(0, count_run, &runs);
    assert_non_null(helper);
    while (runs == i) sched_yield();
    platform_helper_let_near(helper);
    platform_helper_keep_apart(helper);
    (i % 2 == 0 ? platform_helper_join : platform_helper_detach)(helper);
    assert_int_equal(platform_has_second_core(), had_second_core);
  }
  assert_int_equal(runs, 200);
}

TEST(a_handler_has_its_own_stack_and_keeps_errno) {
  platform_signal_prepare_thread();
  platform_signal_handle(SIGUSR2, spoil_errno);
  errno = 0;
  raise(SIGUSR2);
  assert_int_equal(errno, 0);
  assert_true(on_signal_stack);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(clocks_shift_separately),
      cmocka_unit_test(the_zone_offset_follows_daylight_saving),
      cmocka_unit_test(pages_given_back_read_as_zero),
      cmocka_unit_test(the_memory_limit_is_plausible),
      cmocka_unit_test(the_executable_is_found),
      cmocka_unit_test(libraries_open_or_say_why_not),
      cmocka_unit_test(only_open_streams_are_taken_for_streams),
      cmocka_unit_test(a_stream_goes_on_from_a_fresh_seek_whatever_it_had_buffered),
      cmocka_unit_test(helpers_run_once_and_leave_their_owner_its_cores),
      cmocka_unit_test(a_handler_has_its_own_stack_and_keeps_errno),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
