#include "vm/cli/launch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "image/builtin.h"
#include "platform/signals.h"
#include "platform/system.h"
#include "vm/cli/complain.h"
#include "vm/cli/crash_report.h"
#include "vm/cli/debugger.h"
#include "vm/cli/signals.h"
#include "vm/cogit/install/install.h"
#include "vm/interpreter/interpreter.h"
#include "vm/plugins/ffi/foreign.h"
#include "vm/runtime/vm.h"
#include "vm/snapshot/snapshot.h"

static const char DEFAULT_IMAGE[] = "Pharo.image";
static const char BUILT_IN_IMAGE[] = "fresnel.image";

enum { WORKER_STACK_SIZE = 16 << 20 };

static const char *find_default_image(void) {
  static char beside_vm[PATH_MAX + sizeof DEFAULT_IMAGE];
  const char *executable = platform_executable_path();
  const char *slash = strrchr(executable, '/');
  if (slash) {
    snprintf(beside_vm, sizeof beside_vm, "%.*s/%s", (int)(slash - executable), executable,
             DEFAULT_IMAGE);
    if (access(beside_vm, F_OK) == 0) return beside_vm;
  }
  return access(DEFAULT_IMAGE, F_OK) == 0 ? DEFAULT_IMAGE : NULL;
}

// Links stay as they are: the image looks for its sources beside the name that it was given.
static const char *absolute_path(const char *path) {
  static char absolute[2 * PATH_MAX];
  char folder[PATH_MAX];
  if (path[0] == '/' || !getcwd(folder, sizeof folder)) return path;
  while (strncmp(path, "./", 2) == 0) path += 1 + strspn(path + 1, "/");
  snprintf(absolute, sizeof absolute, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
  return absolute;
}

// A file of the Pharo VM's name has taken its place, and those who start it expect a window.
static bool stands_in_for_pharo_vm(void) {
  const char *slash = strrchr(platform_executable_path(), '/');
  return slash != NULL && (strcmp(slash, "/pharo") == 0 || strcmp(slash, "/Pharo") == 0);
}

// False for lack of memory.
static bool open_desktop(CommandLine *line) {
  static char word[] = "--interactive";
  const int count = line->argument_count;
  for (int i = 0; i < count; i++) {
    if (strcmp(line->arguments[i], word) == 0) return true;
  }
  char **longer = calloc((size_t)count + 2, sizeof *longer);
  if (longer == NULL) return false;
  memcpy(longer, line->arguments, (size_t)count * sizeof *longer);
  longer[count] = word;
  command_line_set_arguments(line, count + 1, longer);
  return true;
}

static bool wants_desktop(const CommandLine *line) {
  if (line->command == COMMAND_RUN_DEFAULT_IMAGE && line->argument_count == 0) return true;
  return line->image != NULL && !line->is_headless && stands_in_for_pharo_vm();
}

static const InsightOptions *insight_options;

_Noreturn static void *run_smalltalk(void *vm) {
  platform_signal_prepare_thread();
  if (!insight_start(vm, insight_options)) exit(EXIT_FAILURE);
  interpreter_run(vm);
}

static int run_on_worker_thread(Vm *vm) {
  foreign_run_beside_main_thread(vm, WORKER_STACK_SIZE, run_smalltalk);
  return complain("cannot start the worker thread: %s", strerror(errno));
}

int launch(CommandLine *line) {
  if (line->command == COMMAND_RUN_DEFAULT_IMAGE) {
    line->image = find_default_image();
    if (!line->image) {
      return complain("no image is named, and no %s is here or beside the VM; see fresnel --help",
                      DEFAULT_IMAGE);
    }
  }
  if (wants_desktop(line) && !open_desktop(line)) return complain("not enough memory to start");
  const char *name = line->image ? line->image : BUILT_IN_IMAGE;
  VmOptions *options = &line->options;
  options->executable_path = platform_executable_path();
  options->image_path = absolute_path(name);

  foreign_publish_library_folders();
  Vm *vm = vm_create(options);
  if (!vm) return complain("not enough memory or descriptors to start");
  SnapshotError error;
  bool loaded = line->image ? snapshot_load_file(&vm->heap, &options->heap, line->image,
                                                 line->checksum_use, &vm->settings, &error)
                            : snapshot_load_memory(&vm->heap, &options->heap, builtin_image,
                                                   builtin_image_size, &vm->settings, &error);
  const char *problem = loaded ? vm_boot(vm) : error.message;
  if (problem) return complain("%s: %s", line->image ? name : "the built-in image", problem);

  cogit_install(vm);
  crash_report_include(vm);
  debugger_attach(vm);
  signals_forward_to(vm);
  insight_options = &line->insight;
  if (options->on_worker_thread) return run_on_worker_thread(vm);
  run_smalltalk(vm);
}
