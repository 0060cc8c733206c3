// The bytes of a warm-up file: a header, the records by key, and their facts. Reading checks only
// that everything lies within the bytes. What a fact says may be nonsense.
#ifndef VM_COGIT_OPTIMIZER_WARM_UP_RECORDS_H_
#define VM_COGIT_OPTIMIZER_WARM_UP_RECORDS_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RECORDS_MOST_BYTES = 2 << 20, ANY_COMMAND = 0 };

typedef struct RecordsHeader {
  char kind[15];
  char version;
  uint64_t checksum;    // Of all that follows it.
  uint32_t generation;  // How often the file has been written.
  uint32_t count;
} RecordsHeader;

typedef enum FactKind { FACT_BRANCH, FACT_SEND, FACT_RECEIVER } FactKind;

// Something that one instruction has done.
typedef struct Fact {
  uint16_t instruction;
  uint8_t kind;        // FactKind
  uint8_t count_bits;  // The length in bits of a receiver's count.
  union {
    struct {
      uint32_t taken, not_taken;
    } branch;
    struct {
      uint8_t is_megamorphic, saw_integers, receiver_tags, argument_tags;
    } send;
    struct {
      uint32_t class_name;   // A hash.
      uint32_t class_index;  // Where to look first.
    } receiver;
  };
} Fact;

// Where to find a routine that has not run yet: its method's class and selector.
typedef struct MethodName {
  uint32_t class_name, class_index;  // As a Fact's.
  uint32_t selector;                 // A hash.
} MethodName;

// One routine's, under one command: two programs send a library's messages to different classes.
// Its facts are in the order of its instructions.
typedef struct Record {
  uint64_t key;
  uint32_t hot_since;   // As OptimizerNotes's.
  uint32_t generation;  // The last that had a use for it.
  uint32_t first_fact, fact_count;
  MethodName method;
  uint16_t growths;  // The runs that have added their own facts to those that they recalled.
  uint16_t command;  // A hash, and not ANY_COMMAND.
} Record;

// All zero is empty.
typedef struct Records {
  const Record *items;
  const Fact *facts;
  uint32_t count;
  uint32_t generation;
} Records;

// Whether they begin as a warm-up file of any version does.
bool records_are_recognized(const void *bytes, size_t size);
// Empty if they are damaged or of another version. It points into the bytes, which must be aligned.
Records records_decode(const void *bytes, size_t size);
// The place of the first record whose key is not less.
uint32_t records_place_of(const Records *records, uint64_t key);
// Of several, the latest.
const Record *records_find(const Records *records, uint64_t key, uint16_t command);
bool records_have_command(const Records *records, uint16_t command);

// The records of `fresh`, in any order, and then as many of `old` as fit, the latest used first.
// Answers bytes from malloc, or NULL.
void *records_encode(const Records *fresh, const Records *old, size_t *size);
// Sets the checksum of bytes that have room for a header.
void records_seal(void *bytes, size_t size);

#endif  // VM_COGIT_OPTIMIZER_WARM_UP_RECORDS_H_
