#include "vm/cli/inspect_command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vm/cli/complain.h"
#include "vm/insight/inspect/client.h"

enum { DEFAULT_SECONDS = 10, MOST_SECONDS = 24 * 60 * 60 };

static const char USAGE[] =
    "Usage: fresnel inspect PID stacks|stats|metrics\n"
    "       fresnel inspect PID profile [OPTION...] [FILE]\n"
    "       fresnel inspect PID heap [FILE]\n"
    "\n"
    "Asks a running VM, which goes on. Only its own user and root may ask.\n"
    "  stacks          every process, with what it waits on\n"
    "  stats           what --stats would print now\n"
    "  metrics         heap, pauses, compilations, processes and descriptors, for Prometheus\n"
    "  profile         samples into FILE.html, .folded or .cpuprofile (fresnel-PID.html)\n"
    "  heap            a new, private image file for fresnel heap (fresnel-PID.image)\n"
    "\n"
    "Options of profile:\n"
    "  --seconds=N     for how long (10); Ctrl-C ends it sooner\n"
    "  --rate=N        samples a second (1000)\n"
    "  --allocations   sample what is allocated, in place of time\n"
    "  --tiers         end each stack with its tier\n";

static const char *const topic_names[TOPIC_COUNT] = {[TOPIC_STACKS] = "stacks",
                                                     [TOPIC_STATS] = "stats",
                                                     [TOPIC_METRICS] = "metrics",
                                                     [TOPIC_PROFILE] = "profile",
                                                     [TOPIC_HEAP] = "heap"};

typedef struct Question {
  pid_t process;
  Request request;
  const char *path;
} Question;

static int ask(const Question *question, int file, FILE *out) {
  const char *problem = client_ask(question->process, &question->request, file, out);
  return problem ? complain("cannot inspect process %ld: %s", (long)question->process, problem) : 0;
}

// It replaces no file: the name may be that of a real image.
static int ask_for_heap(const Question *question) {
  const int file = open(question->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return complain("cannot make %s: %s", question->path, strerror(errno));
  int status = ask(question, file, stdout);
  if (close(file) != 0 && status == 0)
    status = complain("cannot write %s: %s", question->path, strerror(errno));
  if (status != 0) unlink(question->path);
  return status != 0 || printf("The heap is in %s.\n", question->path) < 0;
}

// The file is opened first, to learn in time whether it can be, and emptied only for a whole
// answer.
static int ask_for_profile(const Question *question) {
  const bool existed = access(question->path, F_OK) == 0;
  char *text = NULL;
  size_t size = 0;
  FILE *file = fopen(question->path, "ae"), *answer = file ? open_memstream(&text, &size) : NULL;
  if (!answer) return complain("cannot write %s: %s", question->path, strerror(errno));
  int status = ask(question, -1, answer);
  const bool is_written = fclose(answer) == 0 && status == 0 && ftruncate(fileno(file), 0) == 0 &&
                          fwrite(text, 1, size, file) == size;
  if ((fclose(file) != 0 || !is_written) && status == 0)
    status = complain("cannot write %s: %s", question->path, strerror(errno));
  free(text);
  if (status != 0 && !existed) unlink(question->path);
  return status != 0 || printf("The profile is in %s.\n", question->path) < 0;
}

// Answers the status to exit with, unless that is 0.
static int read_profile_option(const CommandLine *line, int *index, Request *request) {
  const char *word = line->arguments[*index], *value;
  uint64_t number;
  if (command_line_take_option(line, index, "--seconds", &value)) {
    if (!command_line_number(value, 1, MOST_SECONDS, &number))
      return complain("--seconds needs a number from 1 to %d, not '%s'", MOST_SECONDS, value);
    request->milliseconds = (uint32_t)number * 1000;
  } else if (command_line_take_option(line, index, "--rate", &value)) {
    if (!command_line_number(value, PROFILE_LEAST_RATE, PROFILE_MOST_RATE, &number))
      return complain("--rate needs " PROFILE_RATES ", not '%s'", value);
    request->profile.rate = (uint32_t)number;
  } else if (strcmp(word, "--allocations") == 0) {
    request->profile.of_allocations = true;
  } else if (strcmp(word, "--tiers") == 0) {
    request->profile.has_tier_frames = true;
  } else {
    return complain("bad option %s; see fresnel inspect --help", word);
  }
  return 0;
}

static int read_question(const CommandLine *line, Question *question) {
  uint64_t process;
  if (line->argument_count < 2)
    return complain("inspect needs a process id and a topic; see fresnel inspect --help");
  if (!command_line_number(line->arguments[0], 1, INT32_MAX, &process))
    return complain("'%s' is no process id; see fresnel inspect --help", line->arguments[0]);
  *question = (Question){
      (pid_t)process, {.version = REQUEST_VERSION, .milliseconds = DEFAULT_SECONDS * 1000}, NULL};
  uint32_t topic = 0;
  while (topic < TOPIC_COUNT && strcmp(line->arguments[1], topic_names[topic]) != 0) topic++;
  if (topic == TOPIC_COUNT)
    return complain("the topics are stacks, stats, metrics, profile and heap, not '%s'",
                    line->arguments[1]);
  question->request.topic = topic;
  for (int i = 2; i < line->argument_count; i++) {
    const char *word = line->arguments[i];
    if (word[0] == '-' && topic == TOPIC_PROFILE) {
      if (read_profile_option(line, &i, &question->request) != 0) return 1;
    } else if (word[0] != '-' && !question->path &&
               (topic == TOPIC_PROFILE || topic == TOPIC_HEAP)) {
      question->path = word;
    } else {
      return complain("%s does not take %s; see fresnel inspect --help", topic_names[topic], word);
    }
  }
  return 0;
}

int inspect_command(const CommandLine *line) {
  for (int i = 0; i < line->argument_count; i++) {
    if (strcmp(line->arguments[i], "--help") == 0) return fputs(USAGE, stdout) == EOF;
  }
  Question question = {0};
  if (read_question(line, &question) != 0) return 1;
  const Topic topic = question.request.topic;
  if (topic != TOPIC_PROFILE && topic != TOPIC_HEAP) return ask(&question, -1, stdout);
  char default_path[64];
  snprintf(default_path, sizeof default_path, "fresnel-%ld.%s", (long)question.process,
           topic == TOPIC_HEAP ? "image" : "html");
  if (!question.path) question.path = default_path;
  if (topic == TOPIC_HEAP) return ask_for_heap(&question);
  question.request.profile.format = format_of_path(question.path);
  if (question.request.profile.format == FORMAT_NONE)
    return complain("a profile needs a file that ends in " FORMAT_EXTENSIONS ", not '%s'",
                    question.path);
  return ask_for_profile(&question);
}
