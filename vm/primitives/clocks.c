// Reading the time.
#include "vm/primitives/clocks.h"

#include "platform/clock.h"
#include "vm/primitives/support.h"

enum { MICROSECONDS_PER_SECOND = 1000000 };

static int64_t since_1901(int64_t unix_microseconds) {
  return unix_microseconds + SECONDS_FROM_1901_TO_1970 * MICROSECONDS_PER_SECOND;
}

static int64_t offset_seconds(int64_t unix_microseconds) {
  return platform_time_zone_offset_seconds(unix_microseconds / MICROSECONDS_PER_SECOND);
}

static int64_t local_microseconds(void) {
  int64_t now = platform_utc_microseconds();
  return since_1901(now) + offset_seconds(now) * MICROSECONDS_PER_SECOND;
}

int64_t clocks_milliseconds(void) {
  return (platform_monotonic_microseconds() / 1000) & MILLISECOND_CLOCK_MASK;
}

PRIMITIVE(millisecond_clock) { return small_integer_from(clocks_milliseconds()); }

PRIMITIVE(utc_clock) { return support_from_int64(vm, since_1901(platform_utc_microseconds())); }

PRIMITIVE(local_clock) { return support_from_int64(vm, local_microseconds()); }

PRIMITIVE(local_seconds_clock) {
  return small_integer_from(local_microseconds() / MICROSECONDS_PER_SECOND);
}

PRIMITIVE(high_resolution_clock) {
  return support_from_int64(vm, platform_high_resolution_nanoseconds());
}

// Microseconds since 1970 and the zone's offset in seconds, in a new Array or in the argument.
PRIMITIVE(utc_with_offset) {
  int64_t now = platform_utc_microseconds();
  Oop pair[] = {small_integer_from(now), small_integer_from(offset_seconds(now))};
  if (argument_count == 0) return support_or_no_memory(support_new_array(vm, pair, 2));
  Oop result = args[1];
  if (!oop_has_pointers(result) || oop_is_context(result) || object_slot_count(result) < 2) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, result, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  memcpy(object_slots(result), pair, sizeof pair);
  return result;
}

NUMBERED_PRIMITIVES({135, millisecond_clock, 0, 0, MAY_READ_OUTSIDE | ANSWERS_SMALL_INTEGER},
                    {137, local_seconds_clock, 0, 0, MAY_READ_OUTSIDE | ANSWERS_SMALL_INTEGER},
                    {240, utc_clock, 0, 0, MAY_READ_OUTSIDE | MAY_ALLOCATE},
                    {241, local_clock, 0, 0, MAY_READ_OUTSIDE | MAY_ALLOCATE})

NAMED_PRIMITIVES("",
                 {"primitiveHighResClock", high_resolution_clock, 0, 0,
                  MAY_READ_OUTSIDE | MAY_ALLOCATE},
                 {"primitiveUtcWithOffset", utc_with_offset, 0, 1})
