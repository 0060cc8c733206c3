// Finding libraries and their symbols.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform/dynamic_library.h"
#include "platform/terminal.h"
#include "vm/plugins/ffi/workers.h"
#include "vm/primitives/support.h"

enum { LOG_WARNINGS = 2, MAX_SYMBOL = 1024 };

// Libraries stay open. One that is missing is tried again, but reported only once.
typedef struct Library {
  struct Library *next;
  void *handle;
  bool is_reported;
  char name[];
} Library;

static Library *libraries;

// `log` gets a line for each failure.
static void *try_path(const char *folder, int folder_length, const char *file, FILE *log) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%.*s%s%s", folder_length, folder, folder_length > 0 ? "/" : "",
               file) >= (int)sizeof path)
    return NULL;
  void *handle = platform_library_open(path);
  if (handle == NULL && log != NULL) fprintf(log, "  %s\n", platform_library_error());
  return handle;
}

static void *try_beside(const char *neighbour, const char *file, FILE *log) {
  const char *slash = neighbour == NULL ? NULL : strrchr(neighbour, '/');
  return slash == NULL ? NULL : try_path(neighbour, (int)(slash - neighbour), file, log);
}

static void *try_folders(const Vm *vm, const char *file, FILE *log) {
  void *handle = try_beside(vm->options.executable_path, file, log);
  if (handle == NULL) handle = try_path("", 0, file, log);
  if (handle == NULL) handle = try_beside(vm->image_path, file, log);
  for (const char *const *folder = platform_library_folders(); handle == NULL && *folder != NULL;
       folder++) {
    handle = try_path(*folder, (int)strlen(*folder), file, log);
  }
  return handle;
}

// A path is taken as it is. A name is looked for as given and, if it is bare, as "libNAME.so".
static void *search(const Vm *vm, const char *name, FILE *log) {
  if (strchr(name, '/') != NULL) return try_path("", 0, name, log);
  void *handle = try_folders(vm, name, log);
  if (handle != NULL || strstr(name, platform_library_suffix()) != NULL) return handle;
  char file[PATH_MAX + 16];
  snprintf(file, sizeof file, "%s%s%s", strncmp(name, "lib", 3) == 0 ? "" : "lib", name,
           platform_library_suffix());
  return try_folders(vm, file, log);
}

// NULL for lack of memory.
static Library *library_named(const char *name) {
  for (Library *library = libraries; library != NULL; library = library->next) {
    if (strcmp(library->name, name) == 0) return library;
  }
  size_t size = strlen(name) + 1;
  Library *library = calloc(1, sizeof *library + size);
  if (library == NULL) return NULL;
  memcpy(library->name, name, size);
  library->next = libraries;
  return libraries = library;
}

static void report_missing(const Vm *vm, Library *library) {
  if (library->is_reported) return;
  library->is_reported = true;
  fprintf(stderr, "fresnel: cannot load the library %s; tried:\n", library->name);
  library->handle = search(vm, library->name, stderr);
}

// The program exports no name, since each would capture a library's calls of its own function. What
// images look up in the VM is found here: they test for the FFI by the name of a primitive.
static void *own_symbol(const char *symbol) {
  if (strcmp(symbol, "mainThreadWorker") == 0) return worker_main_variable();
  const Primitive *primitive = primitive_find_named("", 0, symbol, strlen(symbol));
  if (primitive != NULL) return (void *)primitive->function;
  void *program = platform_library_open(NULL);
  return program == NULL ? NULL : platform_library_symbol(program, symbol);
}

// Images expect libtty beside the VM. Its one function is built in.
static bool is_terminal_spawner(const char *symbol, const char *library) {
  return strcmp(symbol, "tty_spawn") == 0 && strncmp(library, "libtty.", strlen("libtty.")) == 0;
}

// (symbol, library name or nil for the VM and all that it has loaded)
PRIMITIVE(load_symbol) {
  char symbol[MAX_SYMBOL], name[PATH_MAX] = "";
  if (!support_to_c_string(args[1], symbol, sizeof symbol) ||
      (args[2] != vm_nil(vm) && !support_to_c_string(args[2], name, sizeof name))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  void *address;
  if (name[0] == '\0') {
    address = own_symbol(symbol);
  } else if (is_terminal_spawner(symbol, name)) {
    address = (void *)platform_spawn_on_terminal;
  } else {
    Library *library = library_named(name);
    if (library == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
    if (library->handle == NULL) library->handle = search(vm, name, NULL);
    // Images name libraries that are no file, such as "LibC", for what is already loaded.
    address = library->handle != NULL ? platform_library_symbol(library->handle, symbol)
                                      : own_symbol(symbol);
    if (address == NULL && library->handle == NULL) report_missing(vm, library);
  }
  if (address != NULL) return support_or_no_memory(support_new_address(vm, address));
  // Bindings probe for the functions of newer versions, so this is no error yet.
  if (vm->options.log_level >= LOG_WARNINGS)
    fprintf(stderr, "fresnel: there is no symbol %s in %s\n", symbol,
            name[0] != '\0' ? name : "the VM");
  return primitive_fail(ERROR_NOT_FOUND);
}

NAMED_PRIMITIVES("", {"primitiveLoadSymbolFromModule", load_symbol, 2, 2})
