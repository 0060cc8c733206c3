#include "vm/cli/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "vm/cogit/optimizer/passes/list.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { DEFAULT_STRESS_INTERVAL = 1000 };

const char *const tier_names[TIER_COUNT] = {"interpreter", "baseline", "optimizing"};

// A piece of a word: an option's name, or an element of a list.
typedef struct Text {
  const char *start;
  size_t length;
} Text;

typedef struct Flag {
  const char *name;
  uint32_t bit;
} Flag;

static bool is(Text text, const char *name) {
  return strlen(name) == text.length && memcmp(text.start, name, text.length) == 0;
}

__attribute__((format(printf, 2, 3))) static bool refuse(CommandLine *line, const char *format,
                                                         ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line->error, sizeof line->error, format, arguments);
  va_end(arguments);
  return false;
}

// Answers where the digits end, or NULL if there are none or too many.
static const char *read_digits(const char *text, uint64_t *number) {
  if (!isdigit((unsigned char)*text)) return NULL;
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return errno ? NULL : end;
}

bool command_line_number(const char *text, uint64_t least, uint64_t most, uint64_t *number) {
  const char *end = read_digits(text, number);
  return end && !*end && *number >= least && *number <= most;
}

bool command_line_take_option(const CommandLine *line, int *index, const char *name,
                              const char **value) {
  const char *word = line->arguments[*index];
  size_t length = strlen(name);
  if (strncmp(word, name, length) != 0) return false;
  if (word[length] == '=') {
    *value = word + length + 1;
    return true;
  }
  if (word[length] || *index + 1 == line->argument_count) return false;
  *value = line->arguments[++*index];
  return true;
}

static bool read_size(const char *text, uint64_t *bytes) {
  static const char units[] = "kmg";
  const char *end = read_digits(text, bytes);
  if (!end) return false;
  const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
  if (*end && (!unit || end[1])) return false;
  int shift = unit ? 10 * (int)(unit - units + 1) : 0;
  if (*bytes > (uint64_t)INT64_MAX >> shift) return false;
  *bytes <<= shift;
  return true;
}

static bool set_flag(const Flag *flags, Text name, uint32_t *bits) {
  while (flags->name && !is(name, flags->name)) flags++;
  *bits |= flags->bit;
  return flags->name != NULL;
}

static bool for_each_element(VmOptions *options, const char *list,
                             bool (*apply)(VmOptions *, Text)) {
  for (;; list++) {
    Text element = {list, strcspn(list, ",")};
    if (!apply(options, element)) return false;
    list += element.length;
    if (!*list) return true;
  }
}

static bool add_stress(VmOptions *options, Text mode) {
  static const Flag flags[] = {
      {"compile", STRESS_COMPILE},
      {"optimize", STRESS_OPTIMIZE},
      {"deoptimize", STRESS_DEOPTIMIZE},
      {"in-line", STRESS_IN_LINE},
      {"interleave", STRESS_INTERLEAVE},
      {"tiny-code", STRESS_TINY_CODE_ZONE},
      {"tiny-stacks", STRESS_TINY_STACKS},
      {"events", STRESS_EVENTS},
      {"effects", STRESS_EFFECTS},
      {"old-cpu", STRESS_OLD_CPU},
      {NULL, 0},
  };
  static const char seeded[] = "interleave:";
  if (strncmp(mode.start, seeded, strlen(seeded)) == 0) {
    options->stress |= STRESS_INTERLEAVE;
    return read_digits(mode.start + strlen(seeded), &options->stress_seed) ==
           mode.start + mode.length;
  }
  uint64_t interval = DEFAULT_STRESS_INTERVAL;
  if (strncmp(mode.start, "gc:", 3) == 0) {
    const char *end = read_digits(mode.start + 3, &interval);
    if (end != mode.start + mode.length || interval == 0 || interval > UINT32_MAX) return false;
  } else if (is(mode, "cycles")) {
    return options->heap.always_cycles = true;
  } else if (is(mode, "all")) {
    options->heap.always_cycles = true;
    for (const Flag *flag = flags; flag->name; flag++)
      options->stress |= flag->bit & ~(uint32_t)STRESS_OLD_CPU;
  } else if (is(mode, "verify")) {
    interval = options->heap.stress_interval;
  } else if (!is(mode, "gc")) {
    return set_flag(flags, mode, &options->stress);
  }
  options->heap.stress_interval = (uint32_t)interval;
  options->heap.verify = true;
  return true;
}

static bool add_trace(VmOptions *options, Text topic) {
  static const Flag flags[] = {
      {"optimizer", TRACE_OPTIMIZER},
      {"deoptimization", TRACE_DEOPTIMIZATION},
      {"passes", TRACE_PASSES},
      {NULL, 0},
  };
  if (is(topic, "gc")) return options->heap.traces = true;
  return set_flag(flags, topic, &options->trace);
}

static bool skip_pass(VmOptions *options, Text name) {
  static const Flag flags[] = {
#define X(pass) {#pass, 1U << PASS_##pass},
      OPTIMIZER_PASSES(X)
#undef X
          {NULL, 0},
  };
  return set_flag(flags, name, &options->skipped_passes);
}

static bool set_tier(VmOptions *options, const char *name) {
  for (Tier tier = 0; tier < TIER_COUNT; tier++) {
    if (strcmp(name, tier_names[tier]) != 0) continue;
    options->highest_tier = tier;
    return true;
  }
  return false;
}

static bool names_a_file(const char *path) {
  return path[0] != '\0' && path[strlen(path) - 1] != '/';
}

typedef enum OptionId {
  OPTION_IGNORED,
  OPTION_IGNORED_SIZE,
  OPTION_HEADLESS,
  OPTION_HELP,
  OPTION_VERSION,
  OPTION_WORKER,
  OPTION_IGNORE_CHECKSUM,
  OPTION_INSECURE_TLS,
  OPTION_LOG_LEVEL,
  OPTION_MAX_FRAMES,
  OPTION_MAX_OLD_SPACE,
  OPTION_MAX_STACK_DEPTH,
  OPTION_CODE_SIZE,
  OPTION_EDEN_SIZE,
  OPTION_WORKING_FOLDER,
  OPTION_TIER,
  OPTION_WARM_UP,
  OPTION_STRESS,
  OPTION_STATS,
  OPTION_TRACE,
  OPTION_SKIP_PASSES,
  OPTION_PERF_MAP,
  OPTION_DISASSEMBLE,
  OPTION_PROFILE,
  OPTION_PROFILE_RATE,
  OPTION_PROFILE_ALLOCATIONS,
  OPTION_PROFILE_TIERS,
  OPTION_HEAP_ON_OUT_OF_MEMORY,
  OPTION_NO_INSPECT,
} OptionId;

typedef struct Option {
  const char *name;
  OptionId id;
  const char *expected;  // what its value must be, or NULL if it takes none
} Option;

#define A_SIZE "a size such as 4096, 512k, 64M or 2G"

static const Option known_options[] = {
    {"headless", OPTION_HEADLESS, NULL},
    {"nodisplay", OPTION_HEADLESS, NULL},
    {"vm-display-null", OPTION_HEADLESS, NULL},
    {"interactive", OPTION_IGNORED, NULL},
    {"avoidSearchingSegmentsWithPinnedObjects", OPTION_IGNORED, NULL},
    {"NSDocumentRevisionsDebugMode", OPTION_IGNORED, NULL},
    {"minPermSpaceSize", OPTION_IGNORED_SIZE, A_SIZE},
    {"stackPageSize", OPTION_IGNORED_SIZE, A_SIZE},
    {"help", OPTION_HELP, NULL},
    {"h", OPTION_HELP, NULL},
    {"version", OPTION_VERSION, NULL},
    {"worker", OPTION_WORKER, NULL},
    {"ignore-checksum", OPTION_IGNORE_CHECKSUM, NULL},
    {"insecure-tls", OPTION_INSECURE_TLS, NULL},
    {"logLevel", OPTION_LOG_LEVEL, "a number from 0 to 5"},
    {"maxFramesToLog", OPTION_MAX_FRAMES, "a number"},
    {"maxOldSpaceSize", OPTION_MAX_OLD_SPACE, A_SIZE},
    {"maxStackDepth", OPTION_MAX_STACK_DEPTH, "a number of activations, such as 20000000"},
    {"codeSize", OPTION_CODE_SIZE, A_SIZE},
    {"edenSize", OPTION_EDEN_SIZE, A_SIZE},
    {"workingDirectory", OPTION_WORKING_FOLDER, "a folder"},
    {"tier", OPTION_TIER, "interpreter, baseline or optimizing"},
    {"warm-up", OPTION_WARM_UP, "a file, or off"},
    {"stress", OPTION_STRESS,
     "a list of gc, gc:N, cycles, verify, compile, optimize, deoptimize, in-line, interleave, "
     "interleave:SEED, tiny-code, tiny-stacks, "
     "events, effects and all"},
    {"stats", OPTION_STATS, NULL},
    {"trace", OPTION_TRACE, "a list of gc, optimizer, deoptimization and passes"},
#define X(name) " " #name
    {"skip-passes", OPTION_SKIP_PASSES, "a list, with commas, of" OPTIMIZER_PASSES(X)},
#undef X
    {"perf-map", OPTION_PERF_MAP, NULL},
    {"disassemble", OPTION_DISASSEMBLE, "a method such as 'Integer>>benchFib'"},
    {"profile", OPTION_PROFILE, "a file that ends in " FORMAT_EXTENSIONS},
    {"profile-rate", OPTION_PROFILE_RATE, PROFILE_RATES},
    {"profile-allocations", OPTION_PROFILE_ALLOCATIONS, NULL},
    {"profile-tiers", OPTION_PROFILE_TIERS, NULL},
    {"heap-on-out-of-memory", OPTION_HEAP_ON_OUT_OF_MEMORY, "a file"},
    {"no-inspect", OPTION_NO_INSPECT, NULL},
};

static bool apply_option(CommandLine *line, OptionId id, const char *value) {
  VmOptions *options = &line->options;
  uint64_t number = 0;
  bool valid = true;
  switch (id) {
    case OPTION_IGNORED:
      break;
    case OPTION_IGNORED_SIZE:
      return read_size(value, &number);
    case OPTION_HEADLESS:
      line->is_headless = true;
      break;
    case OPTION_HELP:
      line->command = COMMAND_HELP;
      break;
    case OPTION_VERSION:
      line->command = COMMAND_VERSION;
      break;
    case OPTION_WORKER:
      options->on_worker_thread = true;
      break;
    case OPTION_IGNORE_CHECKSUM:
      line->checksum_use = CHECKSUM_IGNORE;
      break;
    case OPTION_INSECURE_TLS:
      options->accepts_any_certificate = true;
      break;
    case OPTION_LOG_LEVEL:
      valid = command_line_number(value, 0, 5, &number);
      options->log_level = (int32_t)number;
      break;
    case OPTION_MAX_FRAMES:
      valid = command_line_number(value, 0, UINT32_MAX, &number);
      options->max_frames_to_log = (uint32_t)number;
      break;
    case OPTION_MAX_OLD_SPACE:
      valid = read_size(value, &number);
      options->heap.max_old_space_bytes = number;
      break;
    case OPTION_MAX_STACK_DEPTH:
      return command_line_number(value, 1, UINT64_C(1) << 48, &options->max_stack_depth);
    case OPTION_CODE_SIZE:
      return read_size(value, &options->code_zone_bytes);
    case OPTION_EDEN_SIZE:
      valid = read_size(value, &number);
      options->heap.eden_bytes = number;
      break;
    case OPTION_WORKING_FOLDER:
      line->working_folder = value;
      break;
    case OPTION_TIER:
      return set_tier(options, value);
    case OPTION_WARM_UP:
      options->uses_default_warm_up = false;
      options->warm_up_path = strcmp(value, "off") == 0 ? NULL : value;
      return names_a_file(value);
    case OPTION_STRESS:
      return for_each_element(options, value, add_stress);
    case OPTION_STATS:
      options->print_statistics = true;
      break;
    case OPTION_TRACE:
      return for_each_element(options, value, add_trace);
    case OPTION_SKIP_PASSES:
      return for_each_element(options, value, skip_pass);
    case OPTION_PERF_MAP:
      options->write_perf_map = true;
      break;
    case OPTION_DISASSEMBLE:
      options->disassemble = value;
      return strstr(value, ">>") != NULL;
    case OPTION_PROFILE:
      line->insight.profile_path = value;
      line->insight.profile.format = format_of_path(value);
      return line->insight.profile.format != FORMAT_NONE;
    case OPTION_PROFILE_RATE:
      valid = command_line_number(value, PROFILE_LEAST_RATE, PROFILE_MOST_RATE, &number);
      line->insight.profile.rate = (uint32_t)number;
      break;
    case OPTION_PROFILE_ALLOCATIONS:
      line->insight.profile.of_allocations = true;
      break;
    case OPTION_PROFILE_TIERS:
      line->insight.profile.has_tier_frames = true;
      break;
    case OPTION_HEAP_ON_OUT_OF_MEMORY:
      line->insight.out_of_memory_path = value;
      return names_a_file(value);
    case OPTION_NO_INSPECT:
      line->insight.refuses_inspection = true;
      break;
  }
  return valid;
}

// Answers how many of the words it took, or 0 on an error. `words` ends with NULL.
static int parse_option(CommandLine *line, char **words) {
  const char *word = words[0];
  if (strncmp(word, "-psn_", 5) == 0) return 1;  // added by the macOS Finder
  const char *start = word + (word[1] == '-' ? 2 : 1);
  Text name = {start, strcspn(start, "=")};
  const Option *option = known_options;
  while (!is(name, option->name)) {
    if (++option == known_options + COUNT(known_options)) {
      return refuse(line, "unknown option %s", word);
    }
  }
  const char *value = start[name.length] ? start + name.length + 1 : NULL;
  bool takes_next_word = option->expected && !value;
  if (takes_next_word) value = words[1];
  if (value && !option->expected) return refuse(line, "--%s takes no value", option->name);
  if (!value && option->expected) {
    return refuse(line, "--%s needs %s", option->name, option->expected);
  }
  if (!apply_option(line, option->id, value ? value : "")) {
    return refuse(line, "--%s needs %s, not '%s'", option->name, option->expected, value);
  }
  return 1 + takes_next_word;
}

static Command command_named(const char *word) {
  static const struct {
    const char *name;
    Command command;
  } commands[] = {
      {"--", COMMAND_RUN_DEFAULT_IMAGE},
      {"eval", COMMAND_RUN_BUILT_IN},
      {"st", COMMAND_RUN_BUILT_IN},
      {"test", COMMAND_RUN_BUILT_IN},
      {"save", COMMAND_RUN_BUILT_IN},
      {"repl", COMMAND_RUN_BUILT_IN},
      {"serve", COMMAND_RUN_BUILT_IN},
      {"sketch", COMMAND_RUN_BUILT_IN},
      {"build-image", COMMAND_BUILD_IMAGE},
      {"check-image", COMMAND_CHECK_IMAGE},
      {"heap", COMMAND_HEAP},
      {"inspect", COMMAND_INSPECT},
      {"bench", COMMAND_BENCH},
      {"compare", COMMAND_COMPARE},
      {"help", COMMAND_HELP},
  };
  for (size_t i = 0; i < COUNT(commands); i++) {
    if (strcmp(word, commands[i].name) == 0) return commands[i].command;
  }
  return COMMAND_RUN_IMAGE;
}

void command_line_set_arguments(CommandLine *line, int count, char **arguments) {
  line->argument_count = count;
  line->arguments = arguments;
  line->options.image_argument_count = (uint32_t)count;
  line->options.image_arguments = (const char *const *)arguments;
}

bool command_line_parse(CommandLine *line, int argc, char **argv) {
  *line = (CommandLine){.command = COMMAND_RUN_DEFAULT_IMAGE,
                        .options = {.highest_tier = TIER_OPTIMIZING, .uses_default_warm_up = true}};
  line->options.command_words = (const char *const *)argv;
  line->options.command_word_count = (uint32_t)argc;
  int next = 1;
  while (next < argc && argv[next][0] == '-' && strcmp(argv[next], "--") != 0) {
    int taken = parse_option(line, argv + next);
    if (!taken) return false;
    if (line->command != COMMAND_RUN_DEFAULT_IMAGE) return true;
    next += taken;
  }
  if (next > MAX_VM_ARGUMENTS) return refuse(line, "too many options");
  const ProfileOptions *profile = &line->insight.profile;
  if (!line->insight.profile_path &&
      (profile->rate || profile->of_allocations || profile->has_tier_frames))
    return refuse(line, "--profile=FILE is missing, which the other --profile options need");

  // Without --headless, an image would look for the display primitives of older VMs.
  uint32_t count = 0;
  for (int i = 1; i < next; i++) line->vm_arguments[count++] = argv[i];
  line->vm_arguments[count++] = "--headless";
  line->options.vm_arguments = line->vm_arguments;
  line->options.vm_argument_count = count;

  if (next < argc) {
    line->command = command_named(argv[next]);
    if (line->command == COMMAND_RUN_IMAGE) line->image = argv[next];
    if (line->command != COMMAND_RUN_BUILT_IN) next++;
  }
  command_line_set_arguments(line, argc - next, argv + next);
  return true;
}

void command_line_print_usage(FILE *out) {
  fputs(
      "Usage: fresnel [OPTION...] IMAGE [IMAGE-ARGUMENT...]\n"
      "       fresnel [OPTION...] COMMAND [ARGUMENT...]\n"
      "\n"
      "Runs a Pharo image, as in: fresnel Pharo.image eval \"3 + 4\"\n"
      "With -- in place of IMAGE it runs Pharo.image, from the VM's folder or this one.\n"
      "\n"
      "Commands of the built-in image:\n"
      "  eval EXPRESSION          print the value of an expression\n"
      "  st FILE                  run a script\n"
      "  test FOLDER...           run the SUnit tests in Tonel folders\n"
      "  save NAME                save the image as NAME.image\n"
      "  repl                     read, evaluate and print\n"
      "  serve PORT               serve HTTP on loopback\n"
      "  sketch                   open a window to paint in\n"
      "\n"
      "Other commands:\n"
      "  build-image OUT DIR...   compile Tonel folders into an image\n"
      "  check-image FILE         verify every object of an image, and summarise it\n"
      "  inspect PID TOPIC        ask a running VM for its stacks, stats, metrics, profile\n"
      "                           or heap (see inspect --help)\n"
      "  heap IMAGE [LATER-IMAGE] say what holds the memory, or what grew (see heap --help)\n"
      "  bench [NAME...]          run the bundled benchmarks (see bench --help)\n"
      "  compare A.json B.json... compare their results (see compare --help)\n"
      "\n"
      "Options:\n"
      "  --tier=TIER              the highest tier: interpreter, baseline or optimizing\n"
      "  --warm-up=FILE           remember hot methods there, not in the cache folder; or off\n"
      "  --maxOldSpaceSize=SIZE   limit the heap; sizes take k, M or G\n"
      "  --maxStackDepth=N        the activations after which a process gets OutOfMemory\n"
      "  --edenSize=SIZE          fix the size of the nursery\n"
      "  --codeSize=SIZE          limit the machine code\n"
      "  --workingDirectory=DIR   start in that folder\n"
      "  --worker                 run Smalltalk on a second thread, and keep the main one\n"
      "                           for foreign calls\n"
      "  --ignore-checksum        open an image although it is damaged\n"
      "  --insecure-tls           accept any certificate from a TLS server\n"
      "  --logLevel=N             1 (errors) to 5 (everything)\n"
      "  --maxFramesToLog=N       the depth of printed stacks\n"
      "  --stats                  print times, compilations and collections at exit\n"
      "  --profile=FILE           sample the run into FILE.html, .folded or .cpuprofile\n"
      "  --profile-rate=N         take N samples a second (1000)\n"
      "  --profile-allocations    sample what is allocated, in place of time\n"
      "  --profile-tiers          end each stack with its tier\n"
      "  --heap-on-out-of-memory=FILE\n"
      "                           write the heap at the first OutOfMemory\n"
      "  --no-inspect             do not answer fresnel inspect\n"
      "  --trace=TOPIC,...        gc, optimizer, deoptimization, passes\n"
      "  --skip-passes=PASS,...   leave out these of the optimiser's passes\n"
      "  --disassemble=METHOD     show the machine code of 'Class>>selector'\n"
      "  --perf-map               let perf name Smalltalk methods\n"
      "  --stress=MODE,...        test the VM: gc[:N], cycles, verify, compile, optimize,\n"
      "                           deoptimize, in-line, interleave[:SEED], tiny-code, tiny-stacks,\n"
      "                           events, effects, all, old-cpu\n"
      "  --version, --help\n"
      "\n"
      "The Pharo VM's other options, such as --headless, are accepted.\n",
      out);
}
