#include "vm/plugins/files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/poller.h"
#include "platform/stream.h"
#include "vm/runtime/scheduling/events.h"

enum { CHUNK_BYTES = 16384 };

// The unread bytes are buffer[start] up to buffer[end].
struct Input {
  Vm *vm;
  FILE *stream;
  int descriptor;
  bool is_terminal;
  bool ignores_mode;
  bool has_ended;
  uint32_t semaphore;
  uint64_t position;
  uint8_t *buffer;
  size_t start;
  size_t end;
  size_t capacity;
};

typedef enum Supply { SUPPLY_READY, SUPPLY_WAITING, SUPPLY_NO_MEMORY } Supply;

Input *input_create(Vm *vm, FILE *stream) {
  Input *input = malloc(sizeof *input);
  if (input == NULL) return NULL;
  *input = (Input){.vm = vm, .stream = stream, .descriptor = fileno(stream)};
  input->is_terminal = isatty(input->descriptor) != 0;
  return input;
}

void input_destroy(Input *input) {
  event_source_forget(input->vm->event_source, input->descriptor);
  // Whoever waits for it must find out that it is closed.
  primitive_wake_parked(input->vm);
  free(input->buffer);
  free(input);
}

void input_ignore_mode(Input *input, bool ignores) { input->ignores_mode = ignores; }

static bool may_wait(const Input *input) {
  return input->ignores_mode || (fcntl(input->descriptor, F_GETFL) & O_NONBLOCK) == 0;
}

static void note_ready(void *data, int descriptor, uint32_t ready) {
  (void)descriptor;
  (void)ready;
  Input *input = data;
  events_signal_external(input->vm, input->semaphore);
  input->semaphore = 0;
  primitive_wake_parked(input->vm);
}

static bool watch(Input *input) {
  return event_source_watch(input->vm->event_source, input->descriptor, IO_READABLE, note_ready,
                            input);
}

static bool is_readable(const Input *input) {
  return platform_descriptor_is_readable(input->descriptor);
}

static size_t buffered(const Input *input) { return input->end - input->start; }

static bool make_room(Input *input) {
  if (input->capacity - input->end >= CHUNK_BYTES) return true;
  size_t size = buffered(input);
  if (size != 0) memmove(input->buffer, input->buffer + input->start, size);
  input->start = 0;
  input->end = size;
  if (input->capacity - size >= CHUNK_BYTES) return true;
  size_t capacity = 2 * (size + CHUNK_BYTES);
  uint8_t *buffer = realloc(input->buffer, capacity);
  if (buffer == NULL) return false;
  input->buffer = buffer;
  input->capacity = capacity;
  return true;
}

// Ready means that `wanted` bytes are buffered, or that no more are to be waited for.
static Supply gather(Input *input, size_t wanted) {
  while (buffered(input) < wanted && !input->has_ended) {
    if (!is_readable(input)) {
      if (!may_wait(input)) break;
      // What cannot be watched is read in the ordinary, blocking way.
      if (watch(input)) return SUPPLY_WAITING;
    }
    if (!make_room(input)) return SUPPLY_NO_MEMORY;
    ssize_t size =
        read(input->descriptor, input->buffer + input->end, input->capacity - input->end);
    if (size > 0) {
      input->end += (size_t)size;
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
      input->has_ended = true;
    }
  }
  return SUPPLY_READY;
}

static Oop answer_shortage(Supply supply) {
  return supply == SUPPLY_WAITING ? primitive_park() : primitive_fail(ERROR_NO_C_MEMORY);
}

static void show_end(Input *input, bool has_met_end) {
  clearerr(input->stream);
  if (has_met_end) platform_stream_note_end(input->stream);
}

Oop input_read(Input *input, Bytes target, uint32_t element_shift) {
  if (target.size == 0) return small_integer_from(0);
  // A terminal goes on after an end of file.
  if (input->is_terminal) input->has_ended = false;
  Supply supply = gather(input, input->is_terminal ? (size_t)1 << element_shift : target.size);
  if (supply != SUPPLY_READY) return answer_shortage(supply);
  size_t count = (buffered(input) < target.size ? buffered(input) : target.size) >> element_shift;
  size_t size = count << element_shift;
  if (size != 0) memcpy(target.data, input->buffer + input->start, size);
  input->start += size;
  input->position += size;
  show_end(input, input->has_ended && size < target.size);
  return small_integer_from((int64_t)count);
}

Oop input_at_end(Input *input) {
  Supply supply = input->is_terminal ? SUPPLY_READY : gather(input, 1);
  if (supply != SUPPLY_READY) return answer_shortage(supply);
  bool is_at_end = input->has_ended && buffered(input) == 0;
  show_end(input, is_at_end);
  return vm_boolean(input->vm, is_at_end);
}

uint64_t input_position(const Input *input) { return input->position; }

bool input_set_position(Input *input, uint64_t position) {
  if (position > input->position || input->position - position > input->start) return false;
  input->start -= input->position - position;
  input->position = position;
  if (buffered(input) != 0) show_end(input, false);
  return true;
}

bool input_signal_when_ready(Input *input, uint32_t semaphore) {
  if (buffered(input) != 0 || is_readable(input)) {
    events_signal_external(input->vm, semaphore);
    return true;
  }
  input->semaphore = semaphore;
  return watch(input);
}
