// MiscPrimitivePlugin: hashing, searching, comparing and translating byte strings. The receiver is
// a class and plays no part.
#include "vm/primitives/support.h"

enum { TABLE_SIZE = 256 };

static bool to_table(Oop oop, const uint8_t **table) {
  Bytes bytes;
  if (!support_to_bytes(oop, &bytes) || bytes.size < TABLE_SIZE) return false;
  *table = bytes.data;
  return true;
}

// Each byte is added and the sum multiplied. Four steps at once shorten the chain of products.
PRIMITIVE(hash) {
  Bytes text;
  if (!support_to_bytes(args[argument_count - 1], &text) ||
      !oop_is_small_integer(args[argument_count])) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const uint32_t once = HASH_MULTIPLIER;
  const uint32_t twice = once * once;
  uint32_t sum = (uint32_t)small_integer_value(args[argument_count]);
  const uint8_t *next = text.data;
  const uint8_t *end = next + text.size;
  for (; end - next >= 4; next += 4) {
    sum = (sum + next[0]) * (twice * twice) + next[1] * (twice * once) + next[2] * twice +
          next[3] * once;
  }
  for (; next < end; next++) sum = (sum + *next) * once;
  return small_integer_from(sum & HASH_MASK);
}

// 1, 2 or 3 for less, equal or greater.
PRIMITIVE(compare) {
  Bytes left;
  Bytes right;
  const uint8_t *order = NULL;
  if (!support_to_bytes(args[1], &left) || !support_to_bytes(args[2], &right) ||
      !to_table(args[3], &order)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int64_t difference = support_compare_bytes(left, right, order);
  return small_integer_from(2 + (difference > 0) - (difference < 0));
}

// The searches answer a one-based index, or 0.

PRIMITIVE(index_of_byte) {
  Bytes text;
  if (!oop_is_small_integer(args[1] & args[3]) || !support_to_bytes(args[2], &text)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int64_t byte = small_integer_value(args[1]);
  int64_t start = small_integer_value(args[3]) - 1;
  if (start < 0) return primitive_fail(ERROR_BAD_INDEX);
  if (byte < 0 || byte > UINT8_MAX || (size_t)start >= text.size) return small_integer_from(0);
  const uint8_t *found = memchr(text.data + start, (int)byte, text.size - (size_t)start);
  return small_integer_from(found == NULL ? 0 : found - text.data + 1);
}

PRIMITIVE(index_of_first_in_set) {
  Bytes text;
  Bytes set;
  if (!support_to_bytes(args[1], &text) || !support_to_bytes(args[2], &set) ||
      !oop_is_small_integer(args[3])) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int64_t start = small_integer_value(args[3]) - 1;
  if (start < 0) return primitive_fail(ERROR_BAD_INDEX);
  if (set.size != TABLE_SIZE) return small_integer_from(0);
  for (size_t i = (size_t)start; i < text.size; i++) {
    if (set.data[text.data[i]] != 0) return small_integer_from((int64_t)i + 1);
  }
  return small_integer_from(0);
}

// Two bytes match if the table gives them the same value.
PRIMITIVE(index_of_substring) {
  Bytes key;
  Bytes text;
  const uint8_t *table = NULL;
  if (!support_to_bytes(args[1], &key) || !support_to_bytes(args[2], &text) ||
      !oop_is_small_integer(args[3]) || !to_table(args[4], &table)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (key.size == 0) return small_integer_from(0);
  int64_t start = small_integer_value(args[3]) - 1;
  uint8_t first = table[key.data[0]];
  for (size_t i = start < 0 ? 0 : (size_t)start; i + key.size <= text.size; i++) {
    if (table[text.data[i]] != first) continue;
    size_t matched = 1;
    while (matched < key.size && table[text.data[i + matched]] == table[key.data[matched]]) {
      matched++;
    }
    if (matched == key.size) return small_integer_from((int64_t)i + 1);
  }
  return small_integer_from(0);
}

PRIMITIVE(translate) {
  Bytes text;
  const uint8_t *table = NULL;
  if (!support_to_bytes(args[1], &text) || !oop_is_small_integer(args[2] & args[3]) ||
      !to_table(args[4], &table)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int64_t start = small_integer_value(args[2]) - 1;
  int64_t stop = small_integer_value(args[3]);
  if (object_is_immutable(args[1])) return primitive_fail(ERROR_NO_MODIFICATION);
  if (start < 0 || stop > (int64_t)text.size) return primitive_fail(ERROR_BAD_INDEX);
  primitive_prepare_write(vm, args[1], -1);
  for (int64_t i = start; i < stop; i++) text.data[i] = table[text.data[i]];
  return args[0];
}

NAMED_PRIMITIVES(
    "MiscPrimitivePlugin",
    {"primitiveCompareString", compare, 3, 3, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveFindFirstInString", index_of_first_in_set, 3, 3, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveFindSubstring", index_of_substring, 4, 4, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveIndexOfAsciiInString", index_of_byte, 3, 3, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveStringHash", hash, 1, 2, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveTranslateStringWithTable", translate, 4, 4, MAY_READ | MAY_WRITE_OTHERS})
