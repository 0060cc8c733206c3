// MiscPrimitivePlugin: the run-length code in which the image keeps idle bitmaps.
//
// The word count comes first. Each run is then the number 4 * words + kind, followed by its data,
// with words in big-endian order. A number takes one byte up to 223, two up to 7935, else five.
#include "vm/primitives/support.h"

typedef enum RunKind { RUN_EMPTY, RUN_OF_ONE_BYTE, RUN_OF_ONE_WORD, RUN_OF_MIXED_WORDS } RunKind;

enum { FIRST_TWO_BYTE_PREFIX = 224, FIVE_BYTE_PREFIX = 255, LARGEST_TWO_BYTE_NUMBER = 7935 };

// `position` goes on past the end, where nothing is touched, so one check at the end is enough.
typedef struct Cursor {
  Bytes bytes;
  size_t position;
} Cursor;

static bool to_words(Oop oop, uint32_t **words, size_t *count) {
  if (!oop_is_bits(oop) || format_element_shift(object_format(oop)) != 2) return false;
  *words = (uint32_t *)object_bytes(oop);
  *count = object_element_count(oop);
  return true;
}

// ---- Packing ----

static void put(Cursor *out, uint32_t value, int byte_count) {
  while (byte_count-- > 0) {
    if (out->position < out->bytes.size) {
      out->bytes.data[out->position] = (uint8_t)(value >> (8 * byte_count));
    }
    out->position++;
  }
}

static void put_number(Cursor *out, size_t number) {
  if (number < FIRST_TWO_BYTE_PREFIX) {
    put(out, (uint32_t)number, 1);
  } else if (number <= LARGEST_TWO_BYTE_NUMBER) {
    put(out, (uint32_t)number + (FIRST_TWO_BYTE_PREFIX << 8), 2);
  } else {
    put(out, FIVE_BYTE_PREFIX, 1);
    put(out, (uint32_t)number, 4);
  }
}

// Answers the length of the run that it wrote.
static size_t put_run(Cursor *out, const uint32_t *words, size_t count) {
  size_t length = 1;
  while (length < count && words[length] == words[0]) length++;
  bool is_one_byte = words[0] == (words[0] & 0xFF) * 0x01010101U;
  if (is_one_byte || length > 1) {
    put_number(out, length * 4 + (is_one_byte ? RUN_OF_ONE_BYTE : RUN_OF_ONE_WORD));
    put(out, words[0], is_one_byte ? 1 : 4);
    return length;
  }
  while (length < count && (length + 1 == count || words[length] != words[length + 1])) length++;
  put_number(out, length * 4 + RUN_OF_MIXED_WORDS);
  for (size_t i = 0; i < length; i++) put(out, words[i], 4);
  return length;
}

static size_t pack_words(Bytes bytes, const uint32_t *words, size_t count) {
  Cursor out = {bytes, 0};
  put_number(&out, count);
  for (size_t done = 0; done < count;) done += put_run(&out, words + done, count - done);
  return out.position;
}

PRIMITIVE(pack) {
  uint32_t *words = NULL;
  size_t count = 0;
  Bytes bytes;
  if (!to_words(args[1], &words, &count) || !support_to_bytes(args[2], &bytes)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (pack_words((Bytes){NULL, 0}, words, count) > bytes.size) {
    return primitive_fail(ERROR_UNSUPPORTED);
  }
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  return small_integer_from((int64_t)pack_words(bytes, words, count));
}

// ---- Unpacking ----

static uint32_t get(Cursor *in, int byte_count) {
  uint32_t value = 0;
  for (; byte_count > 0; byte_count--, in->position++) {
    value = value << 8 | (in->position < in->bytes.size ? in->bytes.data[in->position] : 0);
  }
  return value;
}

static uint32_t get_number(Cursor *in) {
  uint32_t first = get(in, 1);
  if (first < FIRST_TWO_BYTE_PREFIX) return first;
  return first == FIVE_BYTE_PREFIX ? get(in, 4) : (first - FIRST_TWO_BYTE_PREFIX) << 8 | get(in, 1);
}

// Only checks if `words` is NULL.
static bool unpack_words(Cursor in, uint32_t *words, size_t count) {
  for (size_t done = 0; in.position < in.bytes.size;) {
    uint32_t number = get_number(&in);
    RunKind kind = (RunKind)(number % 4);
    size_t length = number / 4;
    if (length > count - done) return false;
    if (kind == RUN_EMPTY) continue;
    uint32_t word = 0;
    if (kind == RUN_OF_ONE_BYTE) word = get(&in, 1) * 0x01010101U;
    if (kind == RUN_OF_ONE_WORD) word = get(&in, 4);
    if (words == NULL) {
      in.position += kind == RUN_OF_MIXED_WORDS ? 4 * length : 0;
    } else {
      for (size_t i = 0; i < length; i++) {
        words[done + i] = kind == RUN_OF_MIXED_WORDS ? get(&in, 4) : word;
      }
    }
    done += length;
  }
  return in.position == in.bytes.size;
}

PRIMITIVE(unpack) {
  uint32_t *words = NULL;
  size_t count = 0;
  Cursor in;
  int64_t start = 0;
  if (!to_words(args[1], &words, &count) || !support_to_bytes(args[2], &in.bytes) ||
      !support_to_range(args[3], 1, SMALL_INTEGER_MAX, &start)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  in.position = (size_t)start - 1;
  if (!unpack_words(in, NULL, count)) return primitive_fail(ERROR_BAD_INDEX);
  if (!primitive_prepare_write(vm, args[1], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  unpack_words(in, words, count);
  return args[0];
}

NAMED_PRIMITIVES("MiscPrimitivePlugin",
                 {"primitiveCompressToByteArray", pack, 2, 2,
                  MAY_READ | MAY_WRITE_OTHERS | ANSWERS_SMALL_INTEGER},
                 {"primitiveDecompressFromByteArray", unpack, 3, 3, MAY_READ | MAY_WRITE_OTHERS})
