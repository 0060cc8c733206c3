#include "vm/cli/bench/results.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "vm/cli/bench/json.h"
#include "vm/cli/complain.h"

static const char FORMAT[] = "fresnel-bench-1";

enum { MAX_FILE_SIZE = 4 << 20 };

static const char *unit_name(bool counts_instructions) {
  return counts_instructions ? "instructions" : "microseconds";
}

static const char *size_name(bool small) { return small ? "small" : "full"; }

// ---- Writing ----

static void write_member(FILE *out, const char *before, const char *key, const char *value) {
  fprintf(out, "%s\"%s\": ", before, key);
  json_write_string(out, value);
}

static void write_series(const Series *series, FILE *out) {
  write_member(out, "\n    {\n      ", "label", series->label);
  write_member(out, ",\n      ", "vm", series->vm);
  write_member(out, ",\n      ", "machine", series->machine);
  fputs(",\n      \"benchmarks\": [", out);
  for (int i = 0; i < series->count; i++) {
    const Measurement *measurement = &series->measurements[i];
    write_member(out, i ? ",\n        {" : "\n        {", "name", measurement->name);
    fputs(", \"samples\": [", out);
    for (int j = 0; j < measurement->sample_count; j++) {
      fprintf(out, "%s%.15g", j ? ", " : "", measurement->samples[j]);
    }
    fputs("]}", out);
  }
  fputs("\n      ]\n    }", out);
}

void results_write(const Results *results, FILE *out) {
  write_member(out, "{\n  ", "format", FORMAT);
  write_member(out, ",\n  ", "unit", unit_name(results->counts_instructions));
  write_member(out, ",\n  ", "size", size_name(results->small));
  fputs(",\n  \"series\": [", out);
  for (int i = 0; i < results->count; i++) {
    if (i) fputc(',', out);
    write_series(&results->series[i], out);
  }
  fputs("\n  ]\n}\n", out);
}

// ---- Reading. Each function answers NULL, or what is wrong. ----

static const char *string_member(const Json *object, const char *key) {
  const Json *member = json_member(object, key, JSON_STRING);
  return member ? member->string : "";
}

// Control characters would let a file drive the terminal.
static bool copy_text(char *text, size_t size, const Json *object, const char *key) {
  const char *string = string_member(object, key);
  for (const char *each = string; *each; each++) {
    if ((unsigned char)*each < ' ') return false;
  }
  return *string && (size_t)snprintf(text, size, "%s", string) < size;
}

static const char *read_measurement(const Json *json, Measurement *measurement) {
  if (!copy_text(measurement->name, NAME_SIZE, json, "name")) {
    return "a benchmark needs a name of one short line";
  }
  const Json *samples = json_member(json, "samples", JSON_ARRAY);
  if (!samples || !samples->first) return "a benchmark has no samples";
  for (const Json *each = samples->first; each; each = each->next) {
    if (each->kind != JSON_NUMBER || !(each->number > 1e-9 && each->number < 1e18)) {
      return "a sample is not a plausible positive number";
    }
    if (measurement->sample_count == MAX_SAMPLES) return "a benchmark has over 100 samples";
    measurement->samples[measurement->sample_count++] = each->number;
  }
  const Json *code_bytes = json_member(json, "code_bytes", JSON_NUMBER);
  measurement->code_bytes = code_bytes ? code_bytes->number : 0;
  return NULL;
}

static const char *read_series(const Json *json, Series *series) {
  if (!copy_text(series->label, sizeof series->label, json, "label") ||
      !copy_text(series->vm, sizeof series->vm, json, "vm") ||
      !copy_text(series->machine, sizeof series->machine, json, "machine")) {
    return "a series needs a label, a vm and a machine, each one short line";
  }
  const Json *benchmarks = json_member(json, "benchmarks", JSON_ARRAY);
  if (!benchmarks || !benchmarks->first) return "a series has no benchmarks";
  for (const Json *each = benchmarks->first; each; each = each->next) {
    if (series->count == MAX_BENCHMARKS) return "a series has over 64 benchmarks";
    Measurement *measurement = &series->measurements[series->count];
    const char *problem = read_measurement(each, measurement);
    if (problem) return problem;
    if (series_find(series, measurement->name)) return "a series has a benchmark twice";
    series->count++;
  }
  return NULL;
}

static const char *unmatched_benchmark(const Series *one, const Series *other) {
  static char problem[3 * NAME_SIZE + 64];
  for (int i = 0; i < one->count; i++) {
    if (series_find(other, one->measurements[i].name)) continue;
    snprintf(problem, sizeof problem, "the benchmarks differ: %s is in '%s' but not in '%s'",
             one->measurements[i].name, one->label, other->label);
    return problem;
  }
  return NULL;
}

// Two machines of one kind give their series the same labels.
static void make_label_unique(Results *results, Series *series, const char *path) {
  const char *slash = strrchr(path, '/');
  for (const Series *other = results->series; other < series; other++) {
    if (strcmp(other->label, series->label) != 0) continue;
    size_t length = strlen(series->label);
    snprintf(series->label + length, NAME_SIZE - length, " (%s)", slash ? slash + 1 : path);
    return;
  }
}

static const char *read_results(const Json *json, const char *path, Results *results) {
  if (strcmp(string_member(json, "format"), FORMAT) != 0) {
    return "not a results file of `fresnel bench --json`";
  }
  const char *unit = string_member(json, "unit"), *size = string_member(json, "size");
  bool counts_instructions = strcmp(unit, unit_name(true)) == 0;
  bool small = strcmp(size, size_name(true)) == 0;
  if (strcmp(unit, unit_name(counts_instructions)) != 0) return "its unit is unknown";
  if (strcmp(size, size_name(small)) != 0) return "its problem size is unknown";
  if (results->count && results->counts_instructions != counts_instructions) {
    return "times cannot be compared with instruction counts";
  }
  if (results->count && results->small != small) {
    return "small problem sizes cannot be compared with full ones";
  }
  results->counts_instructions = counts_instructions;
  results->small = small;

  const Json *all = json_member(json, "series", JSON_ARRAY);
  if (!all || !all->first) return "it has no series";
  const char *problem = NULL;
  for (const Json *each = all->first; each && !problem; each = each->next) {
    if (results->count == MAX_SERIES) return "more than 16 series cannot be compared at once";
    Series *series = &results->series[results->count++];
    problem = read_series(each, series);
    make_label_unique(results, series, path);
    if (!problem) problem = unmatched_benchmark(series, results->series);
    if (!problem) problem = unmatched_benchmark(results->series, series);
  }
  return problem;
}

bool results_add_file(Results *results, const char *path) {
  static char text[MAX_FILE_SIZE + 1];
  FILE *file = fopen(path, "r");
  size_t length = file ? fread(text, 1, MAX_FILE_SIZE, file) : 0;
  const char *problem = !file || ferror(file) ? strerror(errno) : NULL;
  if (file) fclose(file);
  if (length == MAX_FILE_SIZE) problem = "too large to be a results file";
  if (!problem) {
    text[length] = '\0';
    int line;
    Json *json = json_parse(text, length, &line);
    if (!json) return !complain("%s:%d: not valid JSON", path, line);
    problem = read_results(json, path, results);
    json_free(json);
  }
  if (problem) complain("%s: %s", path, problem);
  return !problem;
}

const Measurement *series_find(const Series *series, const char *name) {
  for (int i = 0; i < series->count; i++) {
    if (strcmp(series->measurements[i].name, name) == 0) return &series->measurements[i];
  }
  return NULL;
}

// ---- Statistics, on logarithms: noise in a time is proportional to it. ----

// Student's t for 95%, both sides.
static double student_t(int freedom) {
  static const double small[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26};
  return freedom < 10 ? small[freedom - 1] : 1.96 + 2.7 / freedom;
}

Estimate measurement_estimate(const Measurement *measurement) {
  int count = measurement->sample_count;
  double mean = 0, squares = 0;
  for (int i = 0; i < count; i++) mean += log(measurement->samples[i]) / count;
  for (int i = 0; i < count; i++) squares += pow(log(measurement->samples[i]) - mean, 2);
  double spread = count < 2 ? 0 : exp(student_t(count - 1) * sqrt(squares / (count - 1) / count));
  return (Estimate){exp(mean), spread};
}

// The errors are taken as independent, so their intervals add in quadrature.
Estimate series_gain(const Series *base, const Series *series, const char *name) {
  double sum = 0, squares = 0;
  int count = 0;
  bool has_spread = true;
  for (const Measurement *each = base->measurements; each < base->measurements + base->count;
       each++) {
    if (name && strcmp(each->name, name) != 0) continue;
    Estimate before = measurement_estimate(each);
    Estimate after = measurement_estimate(series_find(series, each->name));
    sum += log(before.value / after.value);
    has_spread &= before.spread && after.spread;
    if (has_spread) squares += pow(log(before.spread), 2) + pow(log(after.spread), 2);
    count++;
  }
  return (Estimate){exp(sum / count), has_spread ? exp(sqrt(squares) / count) : 0};
}

void estimate_format(Estimate estimate, const char *unit, char text[NAME_SIZE]) {
  int decimals = estimate.value < 10 ? 2 : estimate.value < 100;
  int length = snprintf(text, NAME_SIZE, "%.*f%s", decimals, estimate.value, unit);
  if (!estimate.spread) return;
  snprintf(text + length, NAME_SIZE - (size_t)length, " ±%.0f%%", 100 * (estimate.spread - 1));
}

void measurement_format(const Results *results, const Measurement *measurement,
                        char text[NAME_SIZE]) {
  Estimate estimate = measurement_estimate(measurement);
  estimate.value /= results->counts_instructions ? 1e6 : 1e3;
  estimate_format(estimate, results->counts_instructions ? " M" : " ms", text);
}
