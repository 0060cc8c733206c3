// Each sample is a process of its own, because runs within one share its compilations and heap
// layout and would understate the spread. The series take turns, so that drift hits all alike.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/system.h"
#include "platform/virtual_memory.h"
#include "vm/cli/bench/command.h"
#include "vm/cli/bench/support.h"
#include "vm/cli/bench/table.h"
#include "vm/cli/complain.h"
#include "vm/cli/launch.h"
#include "vm/cli/version.h"
#include "vm/json/json.h"
#include "vm/version/version.h"

static const char USAGE[] =
    "Usage: fresnel bench [OPTION...] [NAME...]\n"
    "\n"
    "Runs the bundled benchmarks, or those named, and checks their answers.\n"
    "  --list          print their names\n"
    "  --tier=TIER     only this tier; may be repeated (all that this build has)\n"
    "  --repeats=N     processes for each figure (5)\n"
    "  --warm-up=N     runs in each process before the timed ones (3)\n"
    "  --runs=N        timed runs in each process (2)\n"
    "  --small         problems about a twentieth of the size\n"
    "  --json=FILE     write the results, for fresnel compare\n"
    "  --image=FILE    a Pharo image that has the package in bench/, not the built-in one\n"
    "  --vm=PROGRAM    run that image on another VM too, as the first series\n";

typedef struct Runner {
  Tier tier;
  const char *other_vm;  // or NULL for this one
} Runner;

typedef struct Bench {
  CommandLine *line;
  uint64_t repeats, warm_up, runs;
  const char *json, *image, *other_vm;
  bool tiers[TIER_COUNT];
  bool only_list;
  const char *names[MAX_BENCHMARKS];
  int name_count;
  Runner runners[MAX_SERIES];
  Results results;
} Bench;

enum { OUTPUT_SIZE = 8192 };

// This VM is run without an exec, which an emulator would not follow.
static int become_vm(CommandLine *line, Runner runner, const char *image, char *expression) {
  char *words[] = {(char *)runner.other_vm, "--headless", (char *)image, "eval", expression, NULL};
  if (runner.other_vm) {
    execvp(runner.other_vm, words);
    return complain("cannot run %s: %s", runner.other_vm, strerror(errno));
  }
  line->command = image ? COMMAND_RUN_IMAGE : COMMAND_RUN_BUILT_IN;
  line->image = image;
  line->options.highest_tier = runner.tier;
  line->options.uses_default_warm_up = false;
  command_line_set_arguments(line, 2, words + 3);
  return launch(line);
}

// Answers the last line that the evaluation printed, or NULL if it failed.
static char *evaluate(CommandLine *line, Runner runner, const char *image, char *expression) {
  static char output[OUTPUT_SIZE];
  FILE *capture = tmpfile();
  if (!capture) return NULL;
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(capture), STDOUT_FILENO);
    _exit(become_vm(line, runner, image, expression));
  }
  int status;
  bool succeeded = child > 0 && waitpid(child, &status, 0) == child && status == 0;
  rewind(capture);
  output[0] = '\0';
  while (fgets(output, sizeof output, capture)) {
    if (!succeeded) fputs(output, stderr);
  }
  fclose(capture);
  return succeeded ? output : NULL;
}

static bool choose_benchmarks(Bench *bench) {
  static char listing[OUTPUT_SIZE];
  const char *printed = evaluate(bench->line, (Runner){TIER_INTERPRETER, NULL}, NULL,
                                 "Benchmark all collect: [ :each | each benchmarkName ]");
  if (!printed) return !complain("cannot list the benchmarks");
  memcpy(listing, printed, sizeof listing);
  for (int i = 0; i < bench->name_count; i++) {
    char quoted[NAME_SIZE];
    snprintf(quoted, sizeof quoted, "'%s'", bench->names[i]);
    if (!isalpha((unsigned char)quoted[1]) || strchr(bench->names[i], '\'') ||
        !strstr(listing, quoted)) {
      return !complain("no benchmark is named %s; see fresnel bench --list", bench->names[i]);
    }
  }
  if (bench->name_count) return true;
  for (char *name = strtok(listing, "#()' \n"); name && bench->name_count < MAX_BENCHMARKS;
       name = strtok(NULL, "#()' \n")) {
    bench->names[bench->name_count++] = name;
  }
  return true;
}

static void add_series(Bench *bench, Runner runner) {
  bench->runners[bench->results.count] = runner;
  Series *series = &bench->results.series[bench->results.count++];
  if (runner.other_vm) {
    const char *slash = strrchr(runner.other_vm, '/');
    snprintf(series->label, NAME_SIZE, "%s", slash ? slash + 1 : runner.other_vm);
  } else {
    snprintf(series->label, NAME_SIZE, "%s %s", version_back_end(), tier_names[runner.tier]);
  }
  snprintf(series->vm, NAME_SIZE, "%.80s, on %s",
           runner.other_vm ? series->label : FRESNEL_BUILD_TEXT,
           bench->image ? "a Pharo image" : "the built-in image");
  snprintf(series->machine, sizeof series->machine, "%.120s, %d cores, %.0f GB, %s %s",
           platform_cpu_model(), platform_cpu_count(),
           (double)platform_physical_memory() / (1 << 30), platform_cpu_name(), platform_os_name());
  for (; series->count < bench->name_count; series->count++) {
    snprintf(series->measurements[series->count].name, NAME_SIZE, "%s",
             bench->names[series->count]);
  }
}

static bool take_sample(Bench *bench, int series, int benchmark) {
  Measurement *measurement = &bench->results.series[series].measurements[benchmark];
  const char *selector = bench->results.small ? "runSmall" : "runChecked";
  char expression[512];
  snprintf(expression, sizeof expression,
           "| class start | class := Benchmark named: '%s'. %d timesRepeat: [ class new %s ]. "
           "start := Time primUTCMicrosecondsClock. %d timesRepeat: [ class new %s ]. "
           "Time primUTCMicrosecondsClock - start max: 1",
           measurement->name, (int)bench->warm_up, selector, (int)bench->runs, selector);
  const char *printed = evaluate(bench->line, bench->runners[series], bench->image, expression);
  double microseconds = printed ? strtod(printed, NULL) : 0;
  if (microseconds <= 0) {
    return !complain("%s failed on %s", measurement->name, bench->results.series[series].label);
  }
  measurement->samples[measurement->sample_count++] = microseconds / (double)bench->runs;
  return true;
}

static bool measure(Bench *bench) {
  bool shows_progress = isatty(STDERR_FILENO);
  int per_benchmark = (int)bench->repeats * bench->results.count;
  int total = bench->name_count * per_benchmark;
  for (int step = 0; step < total; step++) {
    int benchmark = step / per_benchmark, series = step % bench->results.count;
    if (shows_progress) {
      fprintf(stderr, "\r\033[K%3d%%  %s, %s ", 100 * step / total, bench->names[benchmark],
              bench->results.series[series].label);
    }
    if (!take_sample(bench, series, benchmark)) return false;
  }
  if (shows_progress) fputs("\r\033[K", stderr);
  return true;
}

static bool choose_tier(Bench *bench, const char *name) {
  for (Tier tier = 0; tier <= version_highest_tier(); tier++) {
    if (strcmp(name, tier_names[tier]) == 0) return bench->tiers[tier] = true;
  }
  return !complain("this build has no tier '%s'; see fresnel --version", name);
}

static bool read_count(const char *option, const char *text, uint64_t least, uint64_t most,
                       uint64_t *count) {
  return command_line_number(text, least, most, count) ||
         !complain("%s needs a number from %d to %d, not '%s'", option, (int)least, (int)most,
                   text);
}

static bool add_name(Bench *bench, const char *name) {
  for (int i = 0; i < bench->name_count; i++) {
    if (strcmp(bench->names[i], name) == 0) return true;
  }
  if (bench->name_count == MAX_BENCHMARKS) return !complain("too many names");
  bench->names[bench->name_count++] = name;
  return true;
}

static bool read_argument(Bench *bench, int *index) {
  enum { MAX_RUNS = 1000000 };
  const CommandLine *line = bench->line;
  const char *word = line->arguments[*index], *value;
  if (word[0] != '-') return add_name(bench, word);
  if (strcmp(word, "--list") == 0) return bench->only_list = true;
  if (strcmp(word, "--small") == 0) return bench->results.small = true;
  if (command_line_take_option(line, index, "--tier", &value)) return choose_tier(bench, value);
  if (command_line_take_option(line, index, "--repeats", &value)) {
    return read_count("--repeats", value, 1, MAX_SAMPLES, &bench->repeats);
  }
  if (command_line_take_option(line, index, "--warm-up", &value)) {
    return read_count("--warm-up", value, 0, MAX_RUNS, &bench->warm_up);
  }
  if (command_line_take_option(line, index, "--runs", &value)) {
    return read_count("--runs", value, 1, MAX_RUNS, &bench->runs);
  }
  return command_line_take_option(line, index, "--json", &bench->json) ||
         command_line_take_option(line, index, "--image", &bench->image) ||
         command_line_take_option(line, index, "--vm", &bench->other_vm) ||
         !complain("bad option %s; see fresnel bench --help", word);
}

static void choose_series(Bench *bench) {
  if (bench->other_vm) add_series(bench, (Runner){.other_vm = bench->other_vm});
  bool any_named = memchr(bench->tiers, true, sizeof bench->tiers) != NULL;
  for (Tier tier = 0; tier <= version_highest_tier(); tier++) {
    if (any_named ? bench->tiers[tier] : tier <= bench->line->options.highest_tier) {
      add_series(bench, (Runner){.tier = tier});
    }
  }
}

// An emulator slows some code ten times more than other code, so its times would mislead.
static int check_answers_only(Bench *bench) {
  if (bench->json) return complain("times under an emulator mean nothing; use ./dev compare");
  bench->repeats = bench->runs = 1;
  bench->warm_up = 0;
  if (!measure(bench)) return 1;
  puts("All answers are right. This is an emulator: ./dev compare counts its instructions.");
  return 0;
}

int bench_command(CommandLine *line) {
  static Bench bench;
  bench.line = line;
  bench.repeats = 5;
  bench.warm_up = 3;
  bench.runs = 2;
  for (int i = 0; i < line->argument_count; i++) {
    if (strcmp(line->arguments[i], "--help") == 0) return fputs(USAGE, stdout) == EOF;
    if (!read_argument(&bench, &i)) return 1;
  }
  if (bench.other_vm && !bench.image) return complain("--vm needs --image");
  if (!choose_benchmarks(&bench)) return 1;
  if (bench.only_list) {
    for (int i = 0; i < bench.name_count; i++) puts(bench.names[i]);
    return 0;
  }
  choose_series(&bench);
  if (getenv("QEMU_LD_PREFIX")) return check_answers_only(&bench);
  if ((bench.json && !json_load()) || !measure(&bench)) return 1;
  table_print(&bench.results, TABLE_MEASUREMENTS);
  table_print(&bench.results, TABLE_GAINS);
  return !write_results_file(bench.json, &bench.results, results_write);
}
