#include "vm/cogit/optimizer/warm_up/observation.h"

enum { ALL_TAGS = SAW_POINTER | SAW_INTEGER | SAW_CHARACTER | SAW_FLOAT };

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

static void add_class(Observation *o, const Vm *vm, uint32_t key, uint32_t count) {
  const uint32_t class_index = key & ~CACHE_KEY_FLUSHED;
  if (class_index == 0 || heap_class_at(&vm->heap, class_index) == 0) return;
  uint32_t place = 0;
  while (place < o->class_count && o->classes[place].class_index != class_index) place++;
  if (place == MAX_SEEN_CLASSES) {
    o->is_megamorphic = true;
    return;
  }
  o->class_count = larger(o->class_count, place + 1);
  o->classes[place] = (ClassCount){class_index, larger(o->classes[place].count, count)};
}

Observation observation_of(const Vm *vm, const Instruction *instruction) {
  if (instruction->operation == OP_JUMP_IF_TRUE || instruction->operation == OP_JUMP_IF_FALSE)
    return (Observation){.taken = instruction->taken, .not_taken = instruction->not_taken};
  if (!operation_is_send(instruction->operation)) return (Observation){0};
  const SendSite *site = instruction->site;
  Observation o = {.has_run = site->key != 0 || site->is_megamorphic,
                   .is_megamorphic = site->is_megamorphic,
                   .saw_integers = site->saw_integers,
                   .receiver_tags = site->receiver_tags,
                   .argument_tags = site->argument_tags};
  add_class(&o, vm, site->key, site->count);
  for (const CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++)
    add_class(&o, vm, entry->key, entry->count);
  return o;
}

void observation_add(Observation *o, const Fact *fact, Vm *vm, ClassNames *names) {
  if (fact->kind == FACT_BRANCH) {
    o->taken = larger(o->taken, fact->branch.taken);
    o->not_taken = larger(o->not_taken, fact->branch.not_taken);
  } else if (fact->kind == FACT_SEND) {
    o->is_megamorphic = o->is_megamorphic || fact->send.is_megamorphic != 0;
    o->has_run = o->has_run || o->is_megamorphic;
    o->saw_integers = o->saw_integers || fact->send.saw_integers != 0;
    o->receiver_tags |= fact->send.receiver_tags & ALL_TAGS;
    o->argument_tags |= fact->send.argument_tags & ALL_TAGS;
  } else if (fact->kind == FACT_RECEIVER) {
    o->has_run = true;
    add_class(o, vm,
              class_names_find(names, vm, fact->receiver.class_name, fact->receiver.class_index),
              (uint32_t)(UINT64_C(1) << (fact->count_bits & 31) >> 1));
  }
}

uint32_t observation_to_facts(const Observation *o, uint16_t instruction, Vm *vm, ClassNames *names,
                              Fact facts[static MOST_FACTS]) {
  uint32_t count = 0;
  if (o->taken != 0 || o->not_taken != 0) {
    facts[count++] = (Fact){instruction, FACT_BRANCH, 0, {.branch = {o->taken, o->not_taken}}};
  } else if (o->is_megamorphic || o->saw_integers || (o->receiver_tags | o->argument_tags) != 0) {
    Fact *fact = memset(&facts[count++], 0, sizeof *fact);
    fact->instruction = instruction;
    fact->kind = FACT_SEND;
    fact->send.is_megamorphic = o->is_megamorphic;
    fact->send.saw_integers = o->saw_integers;
    fact->send.receiver_tags = o->receiver_tags;
    fact->send.argument_tags = o->argument_tags;
  }
  for (const ClassCount *each = o->classes; each < o->classes + o->class_count; each++) {
    uint8_t bits = 0;
    while (bits < 31 && each->count >> bits != 0) bits++;
    const uint32_t name = class_names_at(names, vm, each->class_index);
    facts[count++] =
        (Fact){instruction, FACT_RECEIVER, bits, {.receiver = {name, each->class_index}}};
  }
  return count;
}
