// LocalePlugin: the user's language, conventions and time zone. The process itself stays in the C
// locale.
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "platform/clock.h"
#include "vm/primitives/support.h"

enum { TEXT_BYTES = 64 };

// ---- Language and country ----

// A name of the form language_COUNTRY.encoding, which need not be installed.
static const char *locale_name(void) {
  static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
  for (size_t i = 0; i < sizeof variables / sizeof variables[0]; i++) {
    const char *name = getenv(variables[i]);
    if (name != NULL && name[0] != 0) return islower((unsigned char)name[0]) ? name : "en_US";
  }
  return "en_US";
}

static const char *country_part(void) {
  const char *name = locale_name();
  size_t size = strcspn(name, "_.@");
  return name[size] == '_' ? name + size + 1 : "US";
}

static Oop answer_part(Vm *vm, const char *part) {
  return support_or_no_memory(support_new_string_of_size(vm, part, strcspn(part, "_.@")));
}

PRIMITIVE(language) { return answer_part(vm, locale_name()); }
PRIMITIVE(country) { return answer_part(vm, country_part()); }
PRIMITIVE(is_metric) { return vm_boolean(vm, strncmp(country_part(), "US", 2) != 0); }

// ---- Conventions ----

static void read_convention(nl_item item, char text[TEXT_BYTES]) {
  locale_t user = newlocale(LC_ALL_MASK, "", (locale_t)0);
  locale_t previous = uselocale(user);
  snprintf(text, TEXT_BYTES, "%s", nl_langinfo(item));
  uselocale(previous);
  if (user != (locale_t)0) freelocale(user);
}

static Oop answer_convention(Vm *vm, nl_item item) {
  char text[TEXT_BYTES];
  read_convention(item, text);
  return support_answer_string(vm, text);
}

PRIMITIVE(decimal_symbol) { return answer_convention(vm, RADIXCHAR); }
PRIMITIVE(grouping_symbol) { return answer_convention(vm, THOUSEP); }
PRIMITIVE(date_format) { return answer_convention(vm, D_FMT); }
PRIMITIVE(time_format) { return answer_convention(vm, T_FMT); }

// The symbol follows a sign that says where it stands: '-' before the amount, '+' after it.
PRIMITIVE(currency_symbol) {
  char text[TEXT_BYTES];
  read_convention(CRNCYSTR, text);
  return support_answer_string(vm, text[0] == 0 ? text : text + 1);
}

PRIMITIVE(currency_precedes) {
  char text[TEXT_BYTES];
  read_convention(CRNCYSTR, text);
  return vm_boolean(vm, text[0] != '+');
}

// ---- Time zone ----

static time_t now(void) { return (time_t)(platform_utc_microseconds() / 1000000); }

PRIMITIVE(zone_offset_minutes) {
  return small_integer_from(platform_time_zone_offset_seconds(now()) / 60);
}

PRIMITIVE(is_daylight_saving) {
  time_t moment = now();
  struct tm local;
  return vm_boolean(vm, localtime_r(&moment, &local) != NULL && local.tm_isdst > 0);
}

// The VM's clock is UTC.
PRIMITIVE(vm_offset_minutes) { return small_integer_from(0); }

NAMED_PRIMITIVES("LocalePlugin", {"primitiveCountry", country, 0, 0},
                 {"primitiveCurrencyNotation", currency_precedes, 0, 0},
                 {"primitiveCurrencySymbol", currency_symbol, 0, 0},
                 {"primitiveDaylightSavings", is_daylight_saving, 0, 0},
                 {"primitiveDecimalSymbol", decimal_symbol, 0, 0},
                 {"primitiveDigitGroupingSymbol", grouping_symbol, 0, 0},
                 {"primitiveLanguage", language, 0, 0},
                 {"primitiveLongDateFormat", date_format, 0, 0},
                 {"primitiveMeasurementMetric", is_metric, 0, 0},
                 {"primitiveShortDateFormat", date_format, 0, 0},
                 {"primitiveTimeFormat", time_format, 0, 0},
                 {"primitiveTimezoneOffset", zone_offset_minutes, 0, 0},
                 {"primitiveVMOffsetToUTC", vm_offset_minutes, 0, 0})
