#include "vm/plugins/files/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/stream.h"

HandleTable open_files;
static File *standard_files[3];

static bool can_make_wait(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return false;
  return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ||
         (S_ISCHR(status.st_mode) && isatty(descriptor));
}

static File *new_file(Vm *vm, FILE *stream, bool is_writable) {
  File *file = malloc(sizeof *file);
  if (file == NULL) return NULL;
  *file = (File){.stream = stream, .is_writable = is_writable};
  if (!can_make_wait(fileno(stream))) return file;
  if (is_writable) {
    file->output = output_create(vm, stream);
  } else {
    file->input = input_create(vm, stream);
  }
  if (file->output != NULL || file->input != NULL) return file;
  free(file);
  return NULL;
}

static Oop new_handle(Vm *vm, File *file) {
  return handle_new_showing(vm, &open_files, file,
                            (Handle){.pointer = file->stream,
                                     .is_writable = file->is_writable,
                                     .is_standard_stream = file->is_standard});
}

Oop file_new_handle(Vm *vm, FILE *stream, bool is_writable) {
  File *file = new_file(vm, stream, is_writable);
  if (file == NULL) return 0;
  Oop handle = new_handle(vm, file);
  if (handle != 0) return handle;
  if (file->input != NULL) input_destroy(file->input);
  if (file->output != NULL) output_destroy(file->output);
  free(file);
  return 0;
}

Oop file_new_standard_handle(Vm *vm, int descriptor) {
  FILE *const streams[] = {stdin, stdout, stderr};
  File *file = standard_files[descriptor];
  if (file == NULL) {
    file = new_file(vm, streams[descriptor], descriptor != STDIN_FILENO);
    if (file == NULL) return 0;
    file->is_standard = true;
    if (file->input != NULL) {
      input_ignore_mode(file->input, (fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0);
    }
    standard_files[descriptor] = file;
  }
  return new_handle(vm, file);
}

bool file_close(Vm *vm, Oop handle) {
  File *file = handle_resource(vm, &open_files, handle);
  handle_release(vm, &open_files, handle);
  if (file->is_standard) return true;
  if (file->input != NULL) input_destroy(file->input);
  bool succeeded = file->output != NULL ? output_close(file->output) : fclose(file->stream) == 0;
  free(file);
  return succeeded;
}

void file_offer_standard_output(void) {
  const File *file = standard_files[STDOUT_FILENO];
  if (file != NULL && file->output != NULL) {
    output_flush(file->output);
  } else {
    fflush(stdout);
  }
}

static void visit_if_open(const File *file, void (*visit)(const File *file)) {
  // The image may have closed the stream with a foreign call, such as pclose.
  if (file != NULL && platform_is_open_stream(file->stream)) visit(file);
}

// A standard file may have no handle left, or several.
static void each_file(bool only_pipes, void (*visit)(const File *file)) {
  for (int i = 0; i < 3; i++) visit_if_open(standard_files[i], visit);
  for (uint32_t i = 0; i < open_files.capacity; i++) {
    const File *file = handle_resource_at(&open_files, i);
    if (file == NULL || file->is_standard) continue;
    if (!only_pipes || file->input != NULL || file->output != NULL) visit_if_open(file, visit);
  }
}

// Flushing drops what was read ahead too, which the child would seek back over as it exits.
static void empty_buffer(const File *file) {
  if (file->output != NULL) {
    output_flush(file->output);
  } else if (file->input == NULL) {
    fflush(file->stream);
  }
}

void file_prepare_fork(void) { each_file(false, empty_buffer); }

static void drop_buffer(const File *file) {
  if (file->output != NULL) output_drop_buffer(file->output);
}

void file_after_fork_in_child(void) {
  each_file(true, drop_buffer);
  output_drop_backlog();
}

static void stop_reading(const File *file) {
  const int descriptor = fileno(file->stream);
  if (!file->is_standard && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) close(descriptor);
}

static void finish_writing(const File *file) {
  if (file->output != NULL) output_finish(file->output);
}

// After the handlers of atexit, and before the C library flushes its streams. The image will read
// no more, so a pipe that leads back to it must break rather than be waited for.
__attribute__((destructor)) static void finish_files(void) {
  each_file(true, stop_reading);
  output_finish_backlog();
  each_file(true, finish_writing);
}
