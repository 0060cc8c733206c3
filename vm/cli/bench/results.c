#include "vm/cli/bench/results.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vm/cli/complain.h"
#include "vm/json/json.h"

static const char FORMAT[] = "fresnel-bench-1";

enum { MAX_FILE_SIZE = 4 << 20 };

static const char *unit_name(bool counts_instructions) {
  return counts_instructions ? "instructions" : "microseconds";
}

static const char *size_name(bool small) { return small ? "small" : "full"; }

// ---- Writing ----

static cJSON *add_object(cJSON *array) {
  cJSON *object = json.cJSON_CreateObject();
  json.cJSON_AddItemToArray(array, object);
  return object;
}

static void write_series(const Series *series, cJSON *object) {
  json.cJSON_AddStringToObject(object, "label", series->label);
  json.cJSON_AddStringToObject(object, "vm", series->vm);
  json.cJSON_AddStringToObject(object, "machine", series->machine);
  cJSON *benchmarks = json.cJSON_AddArrayToObject(object, "benchmarks");
  for (int i = 0; i < series->count; i++) {
    const Measurement *measurement = &series->measurements[i];
    cJSON *benchmark = add_object(benchmarks);
    json.cJSON_AddStringToObject(benchmark, "name", measurement->name);
    json.cJSON_AddItemToObject(
        benchmark, "samples",
        json.cJSON_CreateDoubleArray(measurement->samples, measurement->sample_count));
  }
}

void results_write(const Results *results, FILE *out) {
  cJSON *root = json.cJSON_CreateObject();
  json.cJSON_AddStringToObject(root, "format", FORMAT);
  json.cJSON_AddStringToObject(root, "unit", unit_name(results->counts_instructions));
  json.cJSON_AddStringToObject(root, "size", size_name(results->small));
  cJSON *all = json.cJSON_AddArrayToObject(root, "series");
  for (int i = 0; i < results->count; i++) write_series(&results->series[i], add_object(all));
  char *text = json.cJSON_Print(root);
  if (text == NULL) exit(complain("out of memory"));
  fprintf(out, "%s\n", text);
  free(text);
  json.cJSON_Delete(root);
}

// ---- Reading. Each function answers NULL, or what is wrong. ----

// NULL unless `object` has such a member of that type.
static const cJSON *member(const cJSON *object, const char *key, int type) {
  const cJSON *found = json.cJSON_GetObjectItemCaseSensitive(object, key);
  return found && found->type == type ? found : NULL;
}

static const char *string_member(const cJSON *object, const char *key) {
  const cJSON *found = member(object, key, cJSON_String);
  return found ? found->valuestring : "";
}

// Control characters would let a file drive the terminal.
static bool copy_text(char *text, size_t size, const cJSON *object, const char *key) {
  const char *string = string_member(object, key);
  for (const char *each = string; *each; each++) {
    if ((unsigned char)*each < ' ') return false;
  }
  return *string && (size_t)snprintf(text, size, "%s", string) < size;
}

static const char *read_measurement(const cJSON *object, Measurement *measurement) {
  if (!copy_text(measurement->name, NAME_SIZE, object, "name")) {
    return "a benchmark needs a name of one short line";
  }
  const cJSON *samples = member(object, "samples", cJSON_Array);
  if (!samples || !samples->child) return "a benchmark has no samples";
  for (const cJSON *each = samples->child; each; each = each->next) {
    if (each->type != cJSON_Number || !(each->valuedouble > 1e-9 && each->valuedouble < 1e18)) {
      return "a sample is not a plausible positive number";
    }
    if (measurement->sample_count == MAX_SAMPLES) return "a benchmark has over 100 samples";
    measurement->samples[measurement->sample_count++] = each->valuedouble;
  }
  const cJSON *code_bytes = member(object, "code_bytes", cJSON_Number);
  measurement->code_bytes = code_bytes ? code_bytes->valuedouble : 0;
  return NULL;
}

static const char *read_series(const cJSON *object, Series *series) {
  if (!copy_text(series->label, sizeof series->label, object, "label") ||
      !copy_text(series->vm, sizeof series->vm, object, "vm") ||
      !copy_text(series->machine, sizeof series->machine, object, "machine")) {
    return "a series needs a label, a vm and a machine, each one short line";
  }
  const cJSON *benchmarks = member(object, "benchmarks", cJSON_Array);
  if (!benchmarks || !benchmarks->child) return "a series has no benchmarks";
  for (const cJSON *each = benchmarks->child; each; each = each->next) {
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
    snprintf(problem, sizeof problem, "the benchmarks differ: %.*s is in '%.*s' but not in '%.*s'",
             NAME_SIZE, one->measurements[i].name, NAME_SIZE, one->label, NAME_SIZE, other->label);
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

static const char *read_results(const cJSON *object, const char *path, Results *results) {
  if (strcmp(string_member(object, "format"), FORMAT) != 0) {
    return "not a results file of `fresnel bench --json`";
  }
  const char *unit = string_member(object, "unit"), *size = string_member(object, "size");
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

  const cJSON *all = member(object, "series", cJSON_Array);
  if (!all || !all->child) return "it has no series";
  const char *problem = NULL;
  for (const cJSON *each = all->child; each && !problem; each = each->next) {
    if (results->count == MAX_SERIES) return "more than 16 series cannot be compared at once";
    Series *series = &results->series[results->count++];
    problem = read_series(each, series);
    make_label_unique(results, series, path);
    if (!problem) problem = unmatched_benchmark(series, results->series);
    if (!problem) problem = unmatched_benchmark(results->series, series);
  }
  return problem;
}

static int line_at(const char *text, const char *place) {
  int line = 1;
  for (; text < place; text++) line += *text == '\n';
  return line;
}

bool results_add_file(Results *results, const char *path) {
  static char text[MAX_FILE_SIZE + 1];
  if (!json_load()) return false;
  FILE *file = fopen(path, "r");
  size_t length = file ? fread(text, 1, MAX_FILE_SIZE, file) : 0;
  const char *problem = !file || ferror(file) ? strerror(errno) : NULL;
  if (file) fclose(file);
  if (length == MAX_FILE_SIZE) problem = "too large to be a results file";
  if (!problem) {
    text[length] = '\0';
    const char *end = text;
    cJSON *root = json.cJSON_ParseWithOpts(text, &end, true);
    if (!root) return !complain("%s:%d: not valid JSON", path, line_at(text, end));
    problem = read_results(root, path, results);
    json.cJSON_Delete(root);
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
