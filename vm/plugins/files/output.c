#include "vm/plugins/files/output.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/stream.h"
#include "vm/runtime/scheduling/event_source.h"

enum { BACKLOG_LIMIT_BYTES = 1 << 20, TICKET_NUMBER_BITS = 40 };

// Tells a ticket from any SmallInteger that an image would pass as a handle.
static const int64_t TICKET_MARK = 0xB10C;

struct Output {
  Vm *vm;
  FILE *stream;
  size_t piece_count;
  bool is_closing;
};

// Which pipe a descriptor leads to.
typedef struct Destination {
  dev_t device;
  ino_t inode;
} Destination;

// What is left of one write.
typedef struct Piece {
  struct Piece *next;
  Output *output;
  Destination destination;
  Delivery ticket;
  Bytes left;
  uint8_t bytes[];
} Piece;

// Oldest first. Of the pieces for one destination, only the oldest is being written.
static Piece *backlog;
static int64_t ticket_count;

Output *output_create(Vm *vm, FILE *stream) {
  Output *output = malloc(sizeof *output);
  if (output != NULL) *output = (Output){.vm = vm, .stream = stream};
  return output;
}

void output_destroy(Output *output) {
  event_source_forget(output->vm->event_source, fileno(output->stream));
  free(output);
}

bool output_close(Output *output) {
  output->is_closing = true;
  if (output->piece_count != 0) return true;
  FILE *stream = output->stream;
  output_destroy(output);
  return fclose(stream) == 0;
}

// ---- Descriptors ----

// Takes what was written off `left`. False with errno, which is EAGAIN if there is no more room.
static bool write_what_fits(const Output *output, Bytes *left) {
  while (left->size != 0) {
    ssize_t size = platform_write_without_waiting(fileno(output->stream), left->data, left->size);
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) *left = (Bytes){left->data + size, left->size - (size_t)size};
  }
  return true;
}

// The descriptor may be non-blocking, by another program's choice.
static void write_all(const Output *output, Bytes left) {
  const int descriptor = fileno(output->stream);
  while (left.size != 0) {
    ssize_t size = write(descriptor, left.data, left.size);
    if (size >= 0) {
      left = (Bytes){left.data + size, left.size - (size_t)size};
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

// Asked each time, since the image may redirect a descriptor.
static Destination destination_of(const Output *output) {
  struct stat status = {0};
  fstat(fileno(output->stream), &status);
  return (Destination){status.st_dev, status.st_ino};
}

// ---- The backlog ----

// The link to the first piece for `destination` from `link` on, or to the NULL at the end.
static Piece **find_piece(Piece **link, Destination destination) {
  while (*link != NULL && ((*link)->destination.device != destination.device ||
                           (*link)->destination.inode != destination.inode)) {
    link = &(*link)->next;
  }
  return link;
}

static void remove_piece(Piece **link) {
  Piece *piece = *link;
  Output *output = piece->output;
  *link = piece->next;
  free(piece);
  primitive_wake_parked(output->vm);
  if (--output->piece_count == 0 && output->is_closing) output_close(output);
}

static void note_room(void *data, int descriptor, uint32_t ready);

// A piece that meets an error is dropped, as the system drops what a pipe holds when its reader
// leaves. The next write meets the error itself.
static void advance(Destination destination) {
  for (Piece **link = &backlog; *(link = find_piece(link, destination)) != NULL;) {
    Piece *piece = *link;
    Output *output = piece->output;
    if (!write_what_fits(output, &piece->left) && errno == EAGAIN) {
      if (event_source_watch(output->vm->event_source, fileno(output->stream), IO_WRITABLE,
                             note_room, output)) {
        return;
      }
      write_all(output, piece->left);
    }
    remove_piece(link);
  }
}

static void note_room(void *data, int descriptor, uint32_t ready) {
  (void)descriptor;
  (void)ready;
  const Piece *piece = backlog;
  while (piece != NULL && piece->output != data) piece = piece->next;
  if (piece != NULL) advance(piece->destination);
}

bool output_has_backlog_for(int descriptor) {
  const Piece *piece = backlog;
  while (piece != NULL && fileno(piece->output->stream) != descriptor) piece = piece->next;
  return piece != NULL;
}

// What waits for the same destination as `output` would.
typedef struct Queue {
  size_t bytes;
  Delivery last;
} Queue;

static Queue queue_before(const Output *output) {
  Queue queue = {0, DELIVERED};
  if (backlog == NULL) return queue;
  const Destination destination = destination_of(output);
  for (Piece *piece = *find_piece(&backlog, destination); piece != NULL;
       piece = *find_piece(&piece->next, destination)) {
    queue = (Queue){queue.bytes + sizeof *piece + piece->left.size, piece->ticket};
  }
  return queue;
}

// Numbers start from the session's, so that a ticket saved with an image is none of this run's.
static Delivery new_ticket(const Vm *vm) {
  const int64_t number = ((int64_t)vm->session_id << 8) + ticket_count++;
  return TICKET_MARK << TICKET_NUMBER_BITS | (number & ((INT64_C(1) << TICKET_NUMBER_BITS) - 1));
}

// `earlier` is the delivery of the last bytes for the same destination.
static Delivery send_after(Output *output, Delivery earlier, Bytes left) {
  if (left.size == 0) return earlier;
  if (earlier == DELIVERED && write_what_fits(output, &left)) return DELIVERED;
  if (earlier == DELIVERED && errno != EAGAIN) return DELIVERY_FAILED;
  Piece *piece = malloc(sizeof *piece + left.size);
  if (piece == NULL) return DELIVERY_FAILED;
  const Delivery ticket = new_ticket(output->vm);
  *piece = (Piece){NULL, output, destination_of(output), ticket, {piece->bytes, left.size}};
  memcpy(piece->bytes, left.data, left.size);
  Piece **end = &backlog;
  while (*end != NULL) end = &(*end)->next;
  *end = piece;
  output->piece_count++;
  if (earlier == DELIVERED) advance(piece->destination);
  return ticket;
}

// ---- Streams ----

static Bytes buffered(const Output *output) {
  const void *bytes;
  size_t size = platform_stream_pending(output->stream, &bytes);
  return (Bytes){(uint8_t *)bytes, size};
}

void output_drop_buffer(Output *output) {
  if (buffered(output).size != 0) platform_stream_drop_pending(output->stream);
}

static bool is_in_backlog(Delivery ticket) {
  const Piece *piece = backlog;
  while (piece != NULL && piece->ticket != ticket) piece = piece->next;
  return piece != NULL;
}

Delivery output_flush(Output *output) {
  const Queue queue = queue_before(output);
  if (queue.bytes >= BACKLOG_LIMIT_BYTES) return NOT_TAKEN;
  flockfile(output->stream);
  const Delivery delivery = send_after(output, queue.last, buffered(output));
  output_drop_buffer(output);
  funlockfile(output->stream);
  return delivery > 0 && !is_in_backlog(delivery) ? DELIVERED : delivery;
}

static bool buffer_if_room(Output *output, Bytes source) {
  bool by_lines = false;
  if (source.size > platform_stream_room(output->stream, &by_lines)) return false;
  if (by_lines && memchr(source.data, '\n', source.size) != NULL) return false;
  return fwrite(source.data, 1, source.size, output->stream) == source.size;
}

Delivery output_write(Output *output, Bytes source) {
  if (buffer_if_room(output, source)) return DELIVERED;
  const Delivery earlier = output_flush(output);
  if (earlier < 0 || buffer_if_room(output, source)) return earlier;
  return send_after(output, earlier, source);
}

// ---- Waiting ----

Oop delivery_outcome(Vm *vm, Oop *args, Delivery delivery, Oop answer) {
  if (delivery == DELIVERED) return answer;
  if (delivery == DELIVERY_FAILED) return primitive_fail_with_os_error(vm, errno);
  if (delivery == NOT_TAKEN) return primitive_park();
  args[1] = small_integer_from(delivery);
  return delivery_resume(args, answer);
}

bool delivery_is_awaited(const Oop *args) {
  return oop_is_small_integer(args[1]) &&
         small_integer_value(args[1]) >> TICKET_NUMBER_BITS == TICKET_MARK;
}

Oop delivery_resume(const Oop *args, Oop answer) {
  return is_in_backlog(small_integer_value(args[1])) ? primitive_park() : answer;
}

// ---- Ending ----

void output_finish_backlog(void) {
  for (const Piece *piece = backlog; piece != NULL; piece = piece->next) {
    write_all(piece->output, piece->left);
  }
}

void output_finish(Output *output) {
  write_all(output, buffered(output));
  output_drop_buffer(output);
}

void output_drop_backlog(void) {
  while (backlog != NULL) remove_piece(&backlog);
}
