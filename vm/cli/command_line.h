// The command line: the Pharo VM's (options, image, the image's arguments), and our commands.
#ifndef VM_CLI_COMMAND_LINE_H
#define VM_CLI_COMMAND_LINE_H

#include <stdbool.h>
#include <stdio.h>

#include "vm/insight/insight.h"
#include "vm/runtime/state/options.h"
#include "vm/snapshot/snapshot.h"

typedef enum Command {
  COMMAND_RUN_IMAGE,
  COMMAND_RUN_DEFAULT_IMAGE,  // none is named, or `--` is in its place
  COMMAND_RUN_BUILT_IN,
  COMMAND_BUILD_IMAGE,
  COMMAND_CHECK_IMAGE,
  COMMAND_HEAP,
  COMMAND_INSPECT,
  COMMAND_BENCH,
  COMMAND_COMPARE,
  COMMAND_HELP,
  COMMAND_VERSION,
} Command;

enum { MAX_VM_ARGUMENTS = 256 };

typedef struct CommandLine {
  Command command;
  VmOptions options;  // complete but for the two paths
  InsightOptions insight;
  const char *image;  // for COMMAND_RUN_IMAGE
  bool is_headless;   // whether an option says so
  ChecksumUse checksum_use;
  const char *working_folder;
  int argument_count;  // the words for the image or the command
  char **arguments;
  const char *vm_arguments[MAX_VM_ARGUMENTS];
  char error[256];
} CommandLine;

extern const char *const tier_names[TIER_COUNT];

// Answers false and leaves a line in `error` if the words make no sense. They must outlive `line`.
bool command_line_parse(CommandLine *line, int argc, char **argv);

// Makes these the words that the image or the command receives.
void command_line_set_arguments(CommandLine *line, int count, char **arguments);

// If a command's argument at `*index` is `name=VALUE`, or `name` followed by a value, takes that
// value.
bool command_line_take_option(const CommandLine *line, int *index, const char *name,
                              const char **value);

// Reads a whole decimal number within bounds.
bool command_line_number(const char *text, uint64_t least, uint64_t most, uint64_t *number);

void command_line_print_usage(FILE *out);

#endif
