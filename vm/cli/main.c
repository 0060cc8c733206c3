#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "image/builder/command.h"
#include "platform/signals.h"
#include "platform/system.h"
#include "vm/cli/bench/command.h"
#include "vm/cli/command_line.h"
#include "vm/cli/complain.h"
#include "vm/cli/crash_report.h"
#include "vm/cli/heap_command.h"
#include "vm/cli/inspect_command.h"
#include "vm/cli/launch.h"
#include "vm/cli/signals.h"
#include "vm/cli/version.h"
#include "vm/snapshot/snapshot.h"

static int check_image(const CommandLine *line) {
  if (line->argument_count != 1) return complain("usage: fresnel check-image FILE");
  SnapshotError error;
  if (snapshot_check_file(line->arguments[0], line->checksum_use, stdout, &error)) return 0;
  return complain("%s: %s", line->arguments[0], error.message);
}

static int run_command(CommandLine *line) {
  switch (line->command) {
    case COMMAND_HELP:
      command_line_print_usage(stdout);
      return 0;
    case COMMAND_VERSION:
      version_print(stdout);
      return 0;
    case COMMAND_BUILD_IMAGE:
      return build_image_command(line->argument_count, line->arguments);
    case COMMAND_CHECK_IMAGE:
      return check_image(line);
    case COMMAND_HEAP:
      return heap_command(line);
    case COMMAND_INSPECT:
      return inspect_command(line);
    case COMMAND_BENCH:
      return bench_command(line);
    case COMMAND_COMPARE:
      return compare_command(line);
    default:
      return launch(line);
  }
}

int main(int argc, char **argv) {
  platform_leave_first_process();
  platform_prepare_process();
  platform_signal_prepare_thread();
  crash_report_install(argc, argv);
  signals_survive_write_errors();

  static CommandLine line;
  if (!command_line_parse(&line, argc, argv)) {
    complain("%s\n", line.error);
    command_line_print_usage(stderr);
    return 1;
  }
  if (line.working_folder && chdir(line.working_folder) != 0) {
    return complain("cannot work in %s: %s", line.working_folder, strerror(errno));
  }
  int status = run_command(&line);
  if (fflush(stdout) != 0 && status == 0) return complain("cannot write: %s", strerror(errno));
  return status;
}
