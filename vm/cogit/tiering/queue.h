// The routines that wait to be optimised, the hottest first. Each has its notes, and one place.
#ifndef VM_COGIT_TIERING_QUEUE_H_
#define VM_COGIT_TIERING_QUEUE_H_

#include "vm/cogit/optimizer/deopt/notes.h"

typedef struct Request {
  Routine *routine;
  const Instruction *loop_entry;  // NULL for the code that calls enter.
  uint32_t heat;
  uint32_t lapses_at;  // A notes_time; 0 for a request that would not be made again.
} Request;

static inline bool request_has_lapsed(Request request, uint32_t time) {
  return request.lapses_at != 0 && time >= request.lapses_at;
}

// All zero is empty.
typedef struct Queue {
  Request *requests;  // A binary heap.
  uint32_t count, capacity;
} Queue;

// A routine that waits already gains the heat and the later lapse, and keeps its entry. If memory
// is short nothing happens, and it will ask again.
void queue_add(Queue *queue, Request request);
// There must be one.
Request queue_take_hottest(Queue *queue);
void queue_remove(Queue *queue, const Routine *routine);

#endif  // VM_COGIT_TIERING_QUEUE_H_
