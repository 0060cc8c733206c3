// The write barrier. vm/cogit/objects gives it its machine form; there is no other.
//
// The invariant: whenever a collection may start, every slot of an old object that has been given a
// *noticed* object since the last scavenge can be found without scanning old space, because its
// object is in `remembered` and has
//   - HEADER_REMEMBERED, and will be scanned whole; or
//   - HEADER_HAS_DIRTY_CARDS, and the slot's card names it or is whole.
// Young objects have HEADER_REMEMBERED too, and are in no list. So one bit of the header tells
// that a store needs nothing more, and every fresh object has it.
//
// Young objects are always noticed. While old space is being marked or evacuated all objects are,
// and a scavenge shows those slots to the marker or the evacuator, so nothing can hide behind what
// they have passed. Only stores of immediates, nil, false and true may thus leave the barrier out,
// and stores into fresh objects.
//
// While the image runs, only the VM's thread reads or writes objects. So no order of these
// stores matters, and a CPU with a weak memory order, such as ARM64, needs no fence.
#ifndef VM_MEMORY_OBJECT_BARRIER_H
#define VM_MEMORY_OBJECT_BARRIER_H

#include "vm/memory/object/object.h"
#include "vm/memory/object/vector.h"

enum {
  CARD_SHIFT = 7,
  CARD_BYTES = 1 << CARD_SHIFT,
  // A card is 0 while it is clean. If it has been written once, it is the low byte of
  // that slot's address with CARD_ONE_SLOT set.
  CARD_WHOLE = 1,
  CARD_ONE_SLOT = CARD_BYTES,
  CARD_MARKED_SLOTS = 512,   // Old objects from this size on are remembered card by card.
  BARRIER_ROOM = 24 * 1024,  // See Barrier.
  BARRIER_CARD_COST = 2,
};

typedef struct Barrier Barrier;
struct Barrier {
  uint64_t noticed_start;
  uint64_t noticed_size;
  // These three never change once the heap is made or loaded.
  uint64_t card_base;  // Plus an old address shifted by CARD_SHIFT: the address of its card.
  uint64_t young_start;
  uint64_t young_size;
  WordVector remembered;
  // How many more small objects, or their worth in cards, the next scavenge may be left to scan.
  // From 0 down, `note_full` is called to ask for it.
  int64_t room;
  void (*note_full)(Barrier *barrier);
};

static inline uint8_t *barrier_card(const Barrier *barrier, uint64_t address) {
  return (uint8_t *)words_at(barrier->card_base + (address >> CARD_SHIFT));
}

static inline uint8_t barrier_card_for_only(const Oop *slot) {
  return (uint8_t)((uint64_t)slot | CARD_ONE_SLOT);
}

static inline bool barrier_is_young(const Barrier *barrier, Oop oop) {
  return oop_is_pointer(oop) && oop - barrier->young_start < barrier->young_size;
}

static inline bool barrier_notices(const Barrier *barrier, Oop oop) {
  return oop_is_pointer(oop) && oop - barrier->noticed_start < barrier->noticed_size;
}

static inline void barrier_notice_old_objects(Barrier *barrier, bool notices) {
  barrier->noticed_start = notices ? 0 : barrier->young_start;
  barrier->noticed_size = notices ? UINT64_MAX : barrier->young_size;
}

// The slow path: `slot`, of an `object` without HEADER_REMEMBERED, now holds a noticed object. If
// the object has HEADER_HAS_DIRTY_CARDS, all that this does is to make a marked card whole, or to
// have a clean one name the slot and take its cost from `room`, and to look at what is left.
void barrier_remember(Barrier *barrier, Oop object, Oop *slot);

static inline void barrier_store(Barrier *barrier, Oop object, Oop *slot, Oop value) {
  *slot = value;
  if (!object_has_flag(object, HEADER_REMEMBERED) && UNLIKELY(barrier_notices(barrier, value))) {
    barrier_remember(barrier, object, slot);
  }
}

// To be called after slots of any object have been written in bulk.
void barrier_after_bulk_store(Barrier *barrier, Oop object, size_t first_index, size_t count);

#endif
