// UnixOSProcessPlugin: pipes, the descriptors behind FilePlugin's handles, and locks.
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "vm/plugins/files/file.h"
#include "vm/plugins/processes/processes.h"
#include "vm/runtime/scheduling/event_source.h"

// ---- Handles ----

// Takes over the descriptor. 0 for lack of memory.
static Oop new_pipe_end(Vm *vm, int descriptor, bool is_writable) {
  // A child gets an end only as a standard stream. Any other copy would keep the pipe from ending.
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  FILE *stream = fdopen(descriptor, is_writable ? "w" : "r");
  if (stream == NULL) {
    close(descriptor);
    return 0;
  }
  const Oop handle = file_new_handle(vm, stream, is_writable);
  if (handle == 0) fclose(stream);
  return handle;
}

// The reader and the writer.
PRIMITIVE(create_pipe) {
  int descriptors[2];
  if (pipe(descriptors) != 0) return primitive_fail_with_os_error(vm, errno);
  const Oop ends[] = {new_pipe_end(vm, descriptors[0], false),
                      new_pipe_end(vm, descriptors[1], true)};
  const Oop answer = support_new_array(vm, ends, 2);
  for (int i = 0; i < 2 && answer == 0; i++) {
    if (ends[i] != 0) file_close(vm, ends[i]);
  }
  return support_or_no_memory(answer);
}

PRIMITIVE(standard_input) {
  return support_or_no_memory(file_new_standard_handle(vm, STDIN_FILENO));
}
PRIMITIVE(standard_output) {
  return support_or_no_memory(file_new_standard_handle(vm, STDOUT_FILENO));
}
PRIMITIVE(standard_error) {
  return support_or_no_memory(file_new_standard_handle(vm, STDERR_FILENO));
}

// What this run's handles begin with.
PRIMITIVE(session) {
  return support_or_no_memory(support_new_byte_array(vm, &vm->session_id, sizeof vm->session_id));
}

FILE_PRIMITIVE(descriptor_of) { return small_integer_from(fileno(file->stream)); }

FILE_PRIMITIVE(has_met_end) { return vm_boolean(vm, feof(file->stream) != 0); }

WRITING_PRIMITIVE(flush, small_integer_from(0)) {
  if (file->output == NULL) return small_integer_from(fflush(file->stream));
  const Delivery delivery = output_flush(file->output);
  if (delivery == DELIVERY_FAILED) return small_integer_from(EOF);
  return delivery_outcome(vm, args, delivery, small_integer_from(0));
}

WRITING_PRIMITIVE(set_unbuffered, small_integer_from(0)) {
  const Oop outcome = flush_begin_of(vm, args, argument_count, file);
  const bool must_retry = outcome == primitive_park() && !delivery_is_awaited(args);
  if (!must_retry) setvbuf(file->stream, NULL, _IONBF, 0);
  return outcome;
}

static Oop set_mode(const File *file, int mode) {
  if (file->input != NULL) input_ignore_mode(file->input, false);
  const int descriptor = fileno(file->stream);
  const int flags = fcntl(descriptor, F_GETFL);
  return small_integer_from(fcntl(descriptor, F_SETFL, (flags & ~O_NONBLOCK) | mode));
}

FILE_PRIMITIVE(set_blocking) { return set_mode(file, 0); }
FILE_PRIMITIVE(set_non_blocking) { return set_mode(file, O_NONBLOCK); }

// ---- Descriptors by number ----

// Before a descriptor is closed or replaced. False while earlier writes still wait for it; a
// process that waits to read it tries again.
static bool release(Vm *vm, int descriptor) {
  if (output_has_backlog_for(descriptor)) return false;
  event_source_forget(vm->event_source, descriptor);
  primitive_wake_parked(vm);
  return true;
}

PRIMITIVE(duplicate) {
  int descriptor = 0;
  if (!processes_to_int(args[1], &descriptor)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return small_integer_from(dup(descriptor));
}

PRIMITIVE(duplicate_to) {
  int from = 0;
  int to = 0;
  if (!processes_to_int(args[1], &from) || !processes_to_int(args[2], &to)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return release(vm, to) ? small_integer_from(dup2(from, to)) : primitive_park();
}

PRIMITIVE(close_descriptor) {
  int descriptor = 0;
  if (!processes_to_int(args[1], &descriptor)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return release(vm, descriptor) ? small_integer_from(close(descriptor)) : primitive_park();
}

// ---- Locks ----

// After the handle: the start, the length (0 for all that follows) and, unless it is to be
// unlocked, whether the lock is exclusive.
static bool to_region(Vm *vm, const Oop *args, uint32_t argument_count, struct flock *region) {
  int64_t start = 0;
  int64_t length = 0;
  if (!support_to_int64(args[2], &start) || !support_to_int64(args[3], &length)) return false;
  *region =
      (struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  if (argument_count == 4) region->l_type = args[4] == vm_boolean(vm, true) ? F_WRLCK : F_RDLCK;
  return true;
}

FILE_PRIMITIVE(set_lock) {
  struct flock region;
  if (!to_region(vm, args, argument_count, &region)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return small_integer_from(fcntl(fileno(file->stream), F_SETLK, &region));
}

// Whether the lock could be had, then the holder, type, origin, start and length of the one in its
// way; or -1.
FILE_PRIMITIVE(test_lock) {
  struct flock region;
  if (!to_region(vm, args, argument_count, &region)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (fcntl(fileno(file->stream), F_GETLK, &region) != 0) return small_integer_from(-1);
  const Oop fields[] = {
      vm_boolean(vm, region.l_type == F_UNLCK), small_integer_from(region.l_pid),
      small_integer_from(region.l_type),        small_integer_from(region.l_whence),
      support_from_int64(vm, region.l_start),   support_from_int64(vm, region.l_len)};
  return support_or_no_memory(support_new_array(vm, fields, sizeof fields / sizeof fields[0]));
}

NAMED_PRIMITIVES(PROCESSES_MODULE, {"primitiveCreatePipe", create_pipe, 0, 0},
                 {"primitiveDup", duplicate, 1, 1}, {"primitiveDupTo", duplicate_to, 2, 2},
                 {"primitiveGetSession", session, 0, 0},
                 {"primitiveGetStdErrHandle", standard_error, 0, 0},
                 {"primitiveGetStdInHandle", standard_input, 0, 0},
                 {"primitiveGetStdOutHandle", standard_output, 0, 0},
                 {"primitiveLockFileRegion", set_lock, 4, 4}, {"primitiveSQFileFlush", flush, 1, 1},
                 {"primitiveSQFileSetBlocking", set_blocking, 1, 1},
                 {"primitiveSQFileSetNonBlocking", set_non_blocking, 1, 1},
                 {"primitiveSQFileSetUnbuffered", set_unbuffered, 1, 1},
                 {"primitiveTestEndOfFileFlag", has_met_end, 1, 1},
                 {"primitiveTestLockableFileRegion", test_lock, 4, 4},
                 {"primitiveUnixFileClose", close_descriptor, 1, 1},
                 {"primitiveUnixFileNumber", descriptor_of, 1, 1},
                 {"primitiveUnlockFileRegion", set_lock, 3, 3})
