// UnixOSProcessPlugin: the VM's own process, its environment, and the rights of files.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/system.h"
#include "vm/plugins/processes/processes.h"

// Declares two primitives, `name` and `name_as_bytes`, that answer the same text. The body answers
// it, or NULL to have them answer `otherwise`; it may use `buffer`.
#define TEXT_PRIMITIVES(name, otherwise)                                                        \
  static const char *name##_text(Vm *vm, const Oop *args, char *buffer);                        \
  PRIMITIVE(name) {                                                                             \
    char buffer[PATH_MAX];                                                                      \
    const char *text = name##_text(vm, args, buffer);                                           \
    return text == NULL ? (otherwise) : support_answer_string(vm, text);                        \
  }                                                                                             \
  PRIMITIVE(name##_as_bytes) {                                                                  \
    char buffer[PATH_MAX];                                                                      \
    const char *text = name##_text(vm, args, buffer);                                           \
    return text == NULL ? (otherwise)                                                           \
                        : support_or_no_memory(support_new_byte_array(vm, text, strlen(text))); \
  }                                                                                             \
  static const char *name##_text(__attribute__((unused)) Vm *vm,                                \
                                 __attribute__((unused)) const Oop *args,                       \
                                 __attribute__((unused)) char *buffer)

// ---- Identity ----

static Oop integer_unless_failed(Vm *vm, int result) {
  return result == -1 ? primitive_fail_with_os_error(vm, errno) : small_integer_from(result);
}

static Oop receiver_unless_failed(Vm *vm, int result, const Oop *args) {
  return result == -1 ? primitive_fail_with_os_error(vm, errno) : args[0];
}

PRIMITIVE(own_process) { return small_integer_from(getpid()); }
PRIMITIVE(parent_process) { return small_integer_from(getppid()); }
PRIMITIVE(user) { return small_integer_from(getuid()); }
PRIMITIVE(effective_user) { return small_integer_from(geteuid()); }
PRIMITIVE(group) { return small_integer_from(getgid()); }
PRIMITIVE(effective_group) { return small_integer_from(getegid()); }
PRIMITIVE(new_session) { return integer_unless_failed(vm, setsid()); }

// Without arguments, these two mean the VM's process.
PRIMITIVE(process_group) {
  int process = 0;
  if (argument_count == 1 && !processes_to_int(args[1], &process)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return integer_unless_failed(vm, getpgid(process));
}

PRIMITIVE(set_process_group) {
  int process = 0;
  int leader = 0;
  if (argument_count == 2 &&
      (!processes_to_int(args[1], &process) || !processes_to_int(args[2], &leader))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return receiver_unless_failed(vm, setpgid(process, leader), args);
}

PRIMITIVE(thread) {
  const pthread_t self = pthread_self();
  return support_or_no_memory(support_new_byte_array(vm, &self, sizeof self));
}

// Answers the new niceness, which may be -1.
PRIMITIVE(add_niceness) {
  int increment = 0;
  if (!processes_to_int(args[1], &increment)) return primitive_fail(ERROR_BAD_ARGUMENT);
  errno = 0;
  const int niceness = nice(increment);
  return niceness == -1 && errno != 0 ? primitive_fail_with_os_error(vm, errno)
                                      : small_integer_from(niceness);
}

// ---- The command line and the environment ----

TEXT_PRIMITIVES(argument_at, vm_nil(vm)) {
  int64_t index = 0;
  return support_to_range(args[1], 1, vm->options.command_word_count, &index)
             ? vm->options.command_words[index - 1]
             : NULL;
}

// As NAME=VALUE.
TEXT_PRIMITIVES(variable_at, vm_nil(vm)) {
  int64_t index = 0;
  char **variable = platform_environment();
  if (!support_to_range(args[1], 1, INT_MAX, &index) || variable == NULL) return NULL;
  while (*variable != NULL && --index != 0) variable++;
  return *variable;
}

TEXT_PRIMITIVES(variable_named, primitive_fail(ERROR_NOT_FOUND)) {
  return processes_to_path(args[1], buffer) ? getenv(buffer) : NULL;
}

PRIMITIVE(set_variable) {
  Bytes text;
  if (!processes_to_text(args[1], &text) || memchr(text.data, '=', text.size) == NULL) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  char *name = strndup((const char *)text.data, text.size);
  if (name == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  char *value = strchr(name, '=');
  *value++ = 0;
  const Oop outcome =
      setenv(name, value, 1) == 0 ? args[1] : primitive_fail_with_os_error(vm, errno);
  free(name);
  return outcome;
}

PRIMITIVE(unset_variable) {
  char name[PATH_MAX];
  if (!processes_to_path(args[1], name)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return receiver_unless_failed(vm, unsetenv(name), args);
}

// ---- Paths ----

TEXT_PRIMITIVES(working_folder, primitive_fail(ERROR_GENERIC)) { return getcwd(buffer, PATH_MAX); }

TEXT_PRIMITIVES(real_path, primitive_fail(ERROR_GENERIC)) {
  char path[PATH_MAX];
  return processes_to_path(args[1], path) ? realpath(path, buffer) : NULL;
}

// nil, or an error number.
PRIMITIVE(change_folder) {
  char path[PATH_MAX];
  if (!processes_to_path(args[1], path)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return chdir(path) == 0 ? vm_nil(vm) : small_integer_from(errno);
}

// The four octal digits of a file's mode, after its owner and group if asked; or an error number.
static Oop describe_rights(Vm *vm, Oop name, bool with_owners) {
  char path[PATH_MAX];
  if (!processes_to_path(name, path)) return primitive_fail(ERROR_BAD_ARGUMENT);
  struct stat status;
  if (stat(path, &status) != 0) return small_integer_from(errno);
  Oop digits[4];
  for (int i = 0; i < 4; i++) digits[i] = small_integer_from(status.st_mode >> 3 * (3 - i) & 7);
  const Oop fields[] = {small_integer_from(status.st_uid), small_integer_from(status.st_gid),
                        support_new_array(vm, digits, 4)};
  return support_or_no_memory(with_owners ? support_new_array(vm, fields, 3) : fields[2]);
}

PRIMITIVE(rights) { return describe_rights(vm, args[1], false); }
PRIMITIVE(owners_and_rights) { return describe_rights(vm, args[1], true); }

// ---- Constants ----

PRIMITIVE(error_message) {
  int number = 0;
  return processes_to_int(args[1], &number) ? support_answer_string(vm, strerror(number))
                                            : primitive_fail(ERROR_BAD_ARGUMENT);
}

PRIMITIVE(size_of_int) { return small_integer_from(sizeof(int)); }
PRIMITIVE(size_of_pointer) { return small_integer_from(sizeof(void *)); }
PRIMITIVE(module_name) { return support_answer_string(vm, PROCESSES_MODULE); }

// The version of the plugin's interface that this one follows.
PRIMITIVE(version) { return support_answer_string(vm, "4.6.4"); }

NAMED_PRIMITIVES(
    PROCESSES_MODULE, {"primitiveArgumentAt", argument_at, 1, 1},
    {"primitiveArgumentAtAsBytes", argument_at_as_bytes, 1, 1},
    {"primitiveChdir", change_folder, 1, 1}, {"primitiveEnvironmentAt", variable_at, 1, 1},
    {"primitiveEnvironmentAtAsBytes", variable_at_as_bytes, 1, 1},
    {"primitiveEnvironmentAtSymbol", variable_named, 1, 1},
    {"primitiveEnvironmentAtSymbolAsBytes", variable_named_as_bytes, 1, 1},
    {"primitiveErrorMessageAt", error_message, 1, 1}, {"primitiveFileProtectionMask", rights, 1, 1},
    {"primitiveFileStat", owners_and_rights, 1, 1},
    {"primitiveGetCurrentWorkingDirectory", working_folder, 0, 0},
    {"primitiveGetCurrentWorkingDirectoryAsBytes", working_folder_as_bytes, 0, 0},
    {"primitiveGetEGid", effective_group, 0, 0}, {"primitiveGetEUid", effective_user, 0, 0},
    {"primitiveGetGid", group, 0, 0}, {"primitiveGetPGid", process_group, 1, 1},
    {"primitiveGetPGrp", process_group, 0, 0}, {"primitiveGetPPid", parent_process, 0, 0},
    {"primitiveGetPid", own_process, 0, 0}, {"primitiveGetThreadID", thread, 0, 0},
    {"primitiveGetUid", user, 0, 0}, {"primitiveModuleName", module_name, 0, 0},
    {"primitiveNice", add_niceness, 1, 1}, {"primitivePutEnv", set_variable, 1, 1},
    {"primitiveRealpath", real_path, 1, 1}, {"primitiveRealpathAsBytes", real_path_as_bytes, 1, 1},
    {"primitiveSetPGid", set_process_group, 2, 2}, {"primitiveSetPGrp", set_process_group, 0, 0},
    {"primitiveSetSid", new_session, 0, 0}, {"primitiveSizeOfInt", size_of_int, 0, 0},
    {"primitiveSizeOfPointer", size_of_pointer, 0, 0}, {"primitiveUnsetEnv", unset_variable, 1, 1},
    {"primitiveVersionString", version, 0, 0})
