#include "vm/cogit/tiering/queue.h"

#include <stdlib.h>

static void put(const Queue *queue, uint32_t index, Request request) {
  queue->requests[index] = request;
  request.routine->optimizer->queue_place = index + 1;
}

// Finds the request a place, from a vacant one.
static void settle(const Queue *queue, uint32_t index, Request request) {
  const Request *requests = queue->requests;
  for (; index > 0 && requests[(index - 1) / 2].heat < request.heat; index = (index - 1) / 2)
    put(queue, index, requests[(index - 1) / 2]);
  for (uint32_t child; (child = 2 * index + 1) < queue->count; index = child) {
    child += child + 1 < queue->count && requests[child + 1].heat > requests[child].heat;
    if (requests[child].heat <= request.heat) break;
    put(queue, index, requests[child]);
  }
  put(queue, index, request);
}

void queue_add(Queue *queue, Request request) {
  const uint32_t place = request.routine->optimizer->queue_place;
  if (place != 0) {
    Request known = queue->requests[place - 1];
    known.heat += request.heat < UINT32_MAX - known.heat ? request.heat : 0;
    if (known.lapses_at != 0) known.lapses_at = request.lapses_at;
    settle(queue, place - 1, known);
    return;
  }
  if (queue->count == queue->capacity) {
    const uint32_t capacity = 2 * queue->capacity + 64;
    Request *grown = realloc(queue->requests, capacity * sizeof(Request));
    if (grown == NULL) return;
    *queue = (Queue){grown, queue->count, capacity};
  }
  settle(queue, queue->count++, request);
}

void queue_remove(Queue *queue, const Routine *routine) {
  const uint32_t place = routine->optimizer != NULL ? routine->optimizer->queue_place : 0;
  if (place == 0) return;
  routine->optimizer->queue_place = 0;
  if (place <= --queue->count) settle(queue, place - 1, queue->requests[queue->count]);
}

Request queue_take_hottest(Queue *queue) {
  const Request hottest = queue->requests[0];
  queue_remove(queue, hottest.routine);
  return hottest;
}
