// FilePlugin: open files. They are C streams, which buffer and which the VM flushes as it exits;
// only input that can make a reader wait is handled apart.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/stream.h"
#include "vm/plugins/files/input.h"
#include "vm/plugins/handles/handles.h"
#include "vm/runtime/scheduling/events.h"

typedef enum Direction { DIRECTION_NONE, DIRECTION_READING, DIRECTION_WRITING } Direction;

typedef struct File {
  FILE *stream;
  Input *input;  // If not NULL, all reading goes through it.
  Direction direction;
  bool is_writable;
  bool is_standard;  // Shared by all of its handles, and never really closed.
} File;

static HandleTable files;

// Declares a primitive whose first argument is the handle of `file`.
#define FILE_PRIMITIVE(name) HANDLE_PRIMITIVE(name, files, File, file)

static Oop receiver_if(Vm *vm, bool succeeded, const Oop *args) {
  return succeeded ? args[0] : primitive_fail_with_os_error(vm, errno);
}

// ---- Opening and closing ----

static bool can_make_reader_wait(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return false;
  return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ||
         (S_ISCHR(status.st_mode) && isatty(descriptor));
}

static File *new_file(Vm *vm, FILE *stream, bool is_writable) {
  File *file = malloc(sizeof *file);
  if (file == NULL) return NULL;
  *file = (File){.stream = stream, .is_writable = is_writable};
  if (!is_writable && can_make_reader_wait(fileno(stream))) {
    file->input = input_create(vm, fileno(stream));
    if (file->input == NULL) {
      free(file);
      return NULL;
    }
  }
  return file;
}

static void free_file(File *file) {
  if (file->input != NULL) input_destroy(file->input);
  free(file);
}

static Oop handle_for(Vm *vm, File *file) {
  return handle_new_showing(vm, &files, file,
                            (Handle){.pointer = file->stream,
                                     .is_writable = file->is_writable,
                                     .is_standard_stream = file->is_standard});
}

// 0 for lack of memory.
static Oop new_file_handle(Vm *vm, FILE *stream, bool is_writable) {
  File *file = new_file(vm, stream, is_writable);
  if (file == NULL) return 0;
  Oop handle = handle_for(vm, file);
  if (handle == 0) free_file(file);
  return handle;
}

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
  Oop handle = new_file_handle(vm, stream, is_writable);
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
  return support_or_no_memory(new_file_handle(vm, stream, is_writable));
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
  return support_or_no_memory(new_file_handle(vm, stream, is_writable));
}

PRIMITIVE(standard_handles) {
  static File *standard_files[3];
  FILE *const streams[] = {stdin, stdout, stderr};
  Oop handles[3];
  for (int i = 0; i < 3; i++) {
    if (standard_files[i] == NULL) standard_files[i] = new_file(vm, streams[i], i != 0);
    if (standard_files[i] == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
    standard_files[i]->is_standard = true;
    handles[i] = handle_for(vm, standard_files[i]);
  }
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
  return file->direction != DIRECTION_WRITING || fflush(file->stream) == 0;
}

FILE_PRIMITIVE(close_file) {
  handle_release(vm, &files, args[1]);
  if (file->is_standard) return receiver_if(vm, write_out(file), args);
  FILE *stream = file->stream;
  free_file(file);
  return receiver_if(vm, fclose(stream) == 0, args);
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

FILE_PRIMITIVE(read_elements) {
  Bytes target;
  PrimitiveError error = find_range(args, &target);
  if (error != NO_ERROR) return primitive_fail(error);
  if (is_standard_output(file)) return primitive_fail(ERROR_INAPPROPRIATE);
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  uint32_t shift = format_element_shift(object_format(args[2]));
  if (file->input != NULL) return input_read(file->input, target, shift);
  turn(file, DIRECTION_READING);
  size_t size = fread(target.data, 1, target.size, file->stream);
  // The image opens folders as it does files, and takes them for empty.
  if (size == 0 && ferror(file->stream) && errno != EISDIR)
    return primitive_fail_with_os_error(vm, errno);
  return small_integer_from((int64_t)(size >> shift));
}

FILE_PRIMITIVE(write_elements) {
  Bytes source;
  PrimitiveError error = find_range(args, &source);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!file->is_writable) return primitive_fail(ERROR_GENERIC);
  turn(file, DIRECTION_WRITING);
  bool written = fwrite(source.data, 1, source.size, file->stream) == source.size;
  return written ? args[4] : primitive_fail_with_os_error(vm, errno);
}

FILE_PRIMITIVE(at_end) {
  if (file->input != NULL) return input_at_end(file->input);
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

FILE_PRIMITIVE(flush) { return receiver_if(vm, write_out(file), args); }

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
  if (!write_out(file)) return primitive_fail_with_os_error(vm, errno);
  file->direction = DIRECTION_NONE;
  // Devices such as /dev/stderr have no position, yet the image sets it as it opens them.
  return receiver_if(vm, fseeko(file->stream, position, SEEK_SET) == 0 || errno == ESPIPE, args);
}

FILE_PRIMITIVE(get_size) {
  if (is_standard_output(file)) return primitive_fail(ERROR_INAPPROPRIATE);
  // The image takes a failure to mean that the file is closed, so a full disk must not cause one.
  write_out(file);
  struct stat status;
  if (fstat(fileno(file->stream), &status) != 0) return primitive_fail_with_os_error(vm, errno);
  return support_from_int64(vm, status.st_size);
}

FILE_PRIMITIVE(truncate_to) {
  int64_t size = 0;
  if (!support_to_int64(args[2], &size)) return primitive_fail(ERROR_BAD_ARGUMENT);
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
