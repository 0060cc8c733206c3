// FilePlugin: the primitives on open files.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/stream.h"
#include "vm/plugins/files/file.h"
#include "vm/runtime/scheduling/events.h"

static Oop receiver_if(Vm *vm, bool succeeded, const Oop *args) {
  return succeeded ? args[0] : primitive_fail_with_os_error(vm, errno);
}

// ---- Opening and closing ----

// For writing, a missing file is made, and an existing one keeps its contents.
static FILE *open_stream(const char *path, bool is_writable) {
  const char *mode = is_writable ? "r+b" : "rb";
  int descriptor = open(path, (is_writable ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC, 0666);
  if (descriptor < 0 && is_writable && errno == EACCES) {
    mode = "wb";
    descriptor = open(path, O_WRONLY | O_CLOEXEC);
  }
  if (descriptor < 0) return NULL;
  FILE *stream = fdopen(descriptor, mode);
  if (stream == NULL) close(descriptor);
  return stream;
}

PRIMITIVE(open_file) {
  char path[PATH_MAX];
  bool is_writable = false;
  if (!support_to_c_string(args[1], path, sizeof path) ||
      !support_to_boolean(vm, args[2], &is_writable)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  FILE *stream = open_stream(path, is_writable);
  if (stream == NULL) return primitive_fail_with_os_error(vm, errno);
  Oop handle = file_new_handle(vm, stream, is_writable);
  if (handle == 0) fclose(stream);
  return support_or_no_memory(handle);
}

PRIMITIVE(connect_to_descriptor) {
  int64_t descriptor = 0;
  bool is_writable = false;
  if (!support_to_range(args[1], 0, INT_MAX, &descriptor) ||
      !support_to_boolean(vm, args[2], &is_writable)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  FILE *stream = fdopen((int)descriptor, is_writable ? "wb" : "rb");
  if (stream == NULL) return primitive_fail_with_os_error(vm, errno);
  return support_or_no_memory(file_new_handle(vm, stream, is_writable));
}

// The argument holds a FILE pointer from a foreign call.
PRIMITIVE(connect_to_stream) {
  Bytes pointer;
  FILE *stream = NULL;
  bool is_writable = false;
  if (support_to_bytes(args[1], &pointer) && pointer.size == sizeof(void *)) {
    memcpy(&stream, pointer.data, pointer.size);
  }
  if (!platform_is_open_stream(stream) || !support_to_boolean(vm, args[2], &is_writable)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return support_or_no_memory(file_new_handle(vm, stream, is_writable));
}

PRIMITIVE(standard_handles) {
  Oop handles[3];
  for (int i = 0; i < 3; i++) handles[i] = file_new_standard_handle(vm, i);
  return support_or_no_memory(support_new_array(vm, handles, 3));
}

PRIMITIVE(descriptor_type) {
  enum { UNAVAILABLE = -1, TERMINAL = 1, PIPE = 2, OTHER_FILE = 3 };
  int64_t descriptor = 0;
  struct stat status;
  if (!support_to_range(args[1], INT_MIN, INT_MAX, &descriptor)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (fstat((int)descriptor, &status) != 0) return small_integer_from(UNAVAILABLE);
  if (isatty((int)descriptor)) return small_integer_from(TERMINAL);
  return small_integer_from(S_ISFIFO(status.st_mode) ? PIPE : OTHER_FILE);
}

static bool write_out(File *file) {
  return file->direction != DIRECTION_WRITING || file->output != NULL || fflush(file->stream) == 0;
}

// Also drops what was read ahead. A database asks for a file's size, or flushes it, and then
// expects to read what has been written through another handle or by another program.
static bool empty_buffer(File *file) {
  return file->input != NULL || file->output != NULL || fflush(file->stream) == 0;
}

// The answer of a primitive that gave `file` to an output function.
static Oop receiver_once_written(Vm *vm, Oop *args, Delivery delivery) {
  return delivery_outcome(vm, args, delivery, args[0]);
}

WRITING_PRIMITIVE(close_file, args[0]) {
  Delivery delivery = file->output != NULL ? output_flush(file->output) : DELIVERED;
  if (delivery == NOT_TAKEN) return primitive_park();
  int error = errno;
  bool was_flushed = !file->is_standard || write_out(file);
  if (!file_close(vm, args[1]) || !was_flushed) return primitive_fail_with_os_error(vm, errno);
  errno = error;
  return receiver_once_written(vm, args, delivery);
}

// ---- Reading and writing ----

// C wants a seek between reading and writing. Forgetting an end of file lets a reader see what has
// been appended since.
static void turn(File *file, Direction direction) {
  if (file->direction != direction && file->direction != DIRECTION_NONE) {
    fseeko(file->stream, 0, SEEK_CUR);
  }
  file->direction = direction;
  clearerr(file->stream);
}

static bool is_standard_output(const File *file) { return file->is_standard && file->is_writable; }

static PrimitiveError find_range(const Oop *args, Bytes *range) {
  if (support_to_element_range(args[2], args[3], args[4], range)) return NO_ERROR;
  uint64_t ignored = 0;
  return oop_is_bits(args[2]) && support_to_uint64(args[3], &ignored) &&
                 support_to_uint64(args[4], &ignored)
             ? ERROR_BAD_INDEX
             : ERROR_BAD_ARGUMENT;
}

// The standard output may hold the prompt that the other side waits for.
static Oop showing_prompt(Oop outcome) {
  if (outcome == primitive_park()) file_offer_standard_output();
  return outcome;
}

FILE_PRIMITIVE(read_elements) {
  Bytes target;
  PrimitiveError error = find_range(args, &target);
  if (error != NO_ERROR) return primitive_fail(error);
  if (is_standard_output(file)) return primitive_fail(ERROR_INAPPROPRIATE);
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  uint32_t shift = format_element_shift(object_format(args[2]));
  if (file->input != NULL) return showing_prompt(input_read(file->input, target, shift));
  turn(file, DIRECTION_READING);
  file->reads_in_bulk = target.size > BUFSIZ;
  size_t size = fread(target.data, 1, target.size, file->stream);
  // The image opens folders as it does files, and takes them for empty.
  if (size == 0 && ferror(file->stream) && errno != EISDIR)
    return primitive_fail_with_os_error(vm, errno);
  return small_integer_from((int64_t)(size >> shift));
}

WRITING_PRIMITIVE(write_elements, args[4]) {
  Bytes source;
  PrimitiveError error = find_range(args, &source);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!file->is_writable) return primitive_fail(ERROR_GENERIC);
  turn(file, DIRECTION_WRITING);
  if (file->output != NULL) {
    return delivery_outcome(vm, args, output_write(file->output, source), args[4]);
  }
  bool written = fwrite(source.data, 1, source.size, file->stream) == source.size;
  return written ? args[4] : primitive_fail_with_os_error(vm, errno);
}

FILE_PRIMITIVE(at_end) {
  if (file->input != NULL) return showing_prompt(input_at_end(file->input));
  if (is_standard_output(file)) return vm_boolean(vm, false);
  turn(file, DIRECTION_READING);
  int next = getc(file->stream);
  if (next != EOF) ungetc(next, file->stream);
  return vm_boolean(vm, next == EOF);
}

FILE_PRIMITIVE(signal_when_ready) {
  int64_t semaphore = 0;
  if (!support_to_range(args[2], 0, UINT32_MAX, &semaphore)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (file->input != NULL) {
    return receiver_if(vm, input_signal_when_ready(file->input, (uint32_t)semaphore), args);
  }
  events_signal_external(vm, (uint32_t)semaphore);
  return args[0];
}

WRITING_PRIMITIVE(flush, args[0]) {
  if (file->output != NULL) return receiver_once_written(vm, args, output_flush(file->output));
  return receiver_if(vm, empty_buffer(file), args);
}

FILE_PRIMITIVE(sync_to_disk) {
  return receiver_if(vm, write_out(file) && fsync(fileno(file->stream)) == 0, args);
}

// ---- Position and size ----

FILE_PRIMITIVE(get_position) {
  if (file->input != NULL) return support_from_uint64(vm, input_position(file->input));
  off_t position = ftello(file->stream);
  return position < 0 ? primitive_fail_with_os_error(vm, errno) : support_from_int64(vm, position);
}

FILE_PRIMITIVE(set_position) {
  int64_t position = 0;
  if (!support_to_int64(args[2], &position) || position < 0) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (file->input != NULL) {
    return input_set_position(file->input, (uint64_t)position) ? args[0]
                                                               : primitive_fail(ERROR_BAD_INDEX);
  }
  if (is_standard_output(file)) return primitive_fail(ERROR_INAPPROPRIATE);
  // Devices such as /dev/stderr have no position, yet the image sets it as it opens them.
  if (file->output != NULL) return args[0];
  if (!write_out(file)) return primitive_fail_with_os_error(vm, errno);
  file->direction = DIRECTION_NONE;
  const bool has_moved =
      (file->reads_in_bulk && platform_stream_seek_afresh(file->stream, position)) ||
      fseeko(file->stream, position, SEEK_SET) == 0;
  return receiver_if(vm, has_moved || errno == ESPIPE, args);
}

FILE_PRIMITIVE(get_size) {
  if (is_standard_output(file)) return primitive_fail(ERROR_INAPPROPRIATE);
  // The image takes a failure to mean that the file is closed, so a full disk must not cause one.
  empty_buffer(file);
  struct stat status;
  if (fstat(fileno(file->stream), &status) != 0) return primitive_fail_with_os_error(vm, errno);
  return support_from_int64(vm, status.st_size);
}

FILE_PRIMITIVE(truncate_to) {
  int64_t size = 0;
  if (!support_to_int64(args[2], &size)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (file->output != NULL) return primitive_fail_with_os_error(vm, EINVAL);
  // Flushing also drops what was read ahead.
  return receiver_if(vm, fflush(file->stream) == 0 && ftruncate(fileno(file->stream), size) == 0,
                     args);
}

NAMED_PRIMITIVES(
    "FilePlugin", {"primitiveConnectToFile", connect_to_stream, 2, 2},
    {"primitiveConnectToFileDescriptor", connect_to_descriptor, 2, 2},
    {"primitiveFileAtEnd", at_end, 1, 1}, {"primitiveFileClose", close_file, 1, 1},
    {"primitiveFileDescriptorType", descriptor_type, 1, 1}, {"primitiveFileFlush", flush, 1, 1},
    {"primitiveFileGetPosition", get_position, 1, 1}, {"primitiveFileOpen", open_file, 2, 2},
    {"primitiveFileRead", read_elements, 4, 4}, {"primitiveFileSetPosition", set_position, 2, 2},
    {"primitiveFileSize", get_size, 1, 1}, {"primitiveFileStdioHandles", standard_handles, 0, 0},
    {"primitiveFileSync", sync_to_disk, 1, 1}, {"primitiveFileTruncate", truncate_to, 2, 2},
    {"primitiveFileWrite", write_elements, 4, 4},
    {"primitiveWaitForDataWithSemaphore", signal_when_ready, 2, 2})
