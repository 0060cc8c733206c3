#include "vm/cli/crash_report.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "platform/signals.h"
#include "vm/cli/version.h"
#include "vm/runtime/scheduling/diagnostics.h"

static const char REPORT_FILE[] = "crash.dmp";

static int word_count;
static char **words;
static Vm *_Atomic running_vm;

static const char *cause(int signal_number) {
  switch (signal_number) {
    case SIGSEGV:
      return "segmentation fault";
    case SIGBUS:
      return "bus error";
    case SIGILL:
      return "illegal instruction";
    case SIGFPE:
      return "arithmetic fault";
    case SIGTRAP:
      return "trap";
    default:
      return "abort";
  }
}

static void write_c_stack(void *out) { platform_write_c_stack(fileno(out)); }
static void write_active_stack(void *out) { diagnostics_print_stack(running_vm, out); }
static void write_all_stacks(void *out) { diagnostics_print_all_stacks(running_vm, out); }

// What a section reads may be what broke, so each is tried by itself.
static void write_section(FILE *out, const char *title, void (*write)(void *out)) {
  fprintf(out, "\n%s:\n", title);
  fflush(out);
  if (!platform_crash_try(write, out)) fputs("\n(the rest is unreadable)\n", out);
  fflush(out);
}

static void write_report(FILE *out, const PlatformCrash *crash) {
  fprintf(out, "\nfresnel: crashed: %s", cause(crash->signal_number));
  if (crash->signal_number != SIGABRT) fprintf(out, " at 0x%" PRIxPTR, crash->fault_address);
  fprintf(out, " (pc 0x%" PRIxPTR ", sp 0x%" PRIxPTR ", fp 0x%" PRIxPTR ")\n", crash->registers.pc,
          crash->registers.sp, crash->registers.fp);
  version_print(out);
  fputs("Command:", out);
  for (int i = 0; i < word_count; i++) fprintf(out, " %s", words[i]);
  fputc('\n', out);
  if (running_vm) write_section(out, "Smalltalk stack", write_active_stack);
  write_section(out, "C stack", write_c_stack);
}

// Stacks and command lines hold secrets, so a file that others could read is not used.
static FILE *open_privately(const char *path) {
  const int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  return descriptor >= 0 && fchmod(descriptor, 0600) == 0 ? fdopen(descriptor, "a") : NULL;
}

static void report(const PlatformCrash *crash) {
  write_report(stderr, crash);
  FILE *file = open_privately(REPORT_FILE);
  if (!file) return;
  write_report(file, crash);
  if (running_vm) write_section(file, "All processes", write_all_stacks);
  if (fclose(file) == 0) fprintf(stderr, "\nThis report is also in %s.\n", REPORT_FILE);
}

void crash_report_install(int argc, char **argv) {
  word_count = argc;
  words = argv;
  platform_crash_handle(report);
}

void crash_report_include(Vm *vm) { running_vm = vm; }
