// Benchmark results and their files. docs/benchmarking.md describes the format.
#ifndef VM_CLI_BENCH_RESULTS_H
#define VM_CLI_BENCH_RESULTS_H

#include <stdbool.h>
#include <stdio.h>

enum { MAX_SERIES = 16, MAX_BENCHMARKS = 64, MAX_SAMPLES = 100, NAME_SIZE = 128 };

typedef struct Measurement {
  char name[NAME_SIZE];
  int sample_count;
  double samples[MAX_SAMPLES];  // positive; each from a process of its own
  double code_bytes;            // 0 if unknown
} Measurement;

// One VM in one tier.
typedef struct Series {
  char label[NAME_SIZE];
  char vm[NAME_SIZE];
  char machine[2 * NAME_SIZE];
  int count;
  Measurement measurements[MAX_BENCHMARKS];
} Series;

typedef struct Results {
  bool counts_instructions;  // or else the samples are microseconds
  bool small;                // the reduced problem sizes
  int count;
  Series series[MAX_SERIES];
} Results;

// A geometric mean, and the factor either way that holds the true one with 95% confidence.
typedef struct Estimate {
  double value;
  double spread;  // 0 if there are too few samples to tell
} Estimate;

// json_load must have succeeded.
void results_write(const Results *results, FILE *out);

// Adds a file's series. If it is malformed or does not fit those before it, says so on standard
// error and answers false.
bool results_add_file(Results *results, const char *path);

const Measurement *series_find(const Series *series, const char *name);

Estimate measurement_estimate(const Measurement *measurement);

// How many times less `series` takes than `base` for one benchmark, or for all if `name` is NULL.
Estimate series_gain(const Series *base, const Series *series, const char *name);

// "1.23 ±4%" and the like.
void estimate_format(Estimate estimate, const char *unit, char text[NAME_SIZE]);

// A measurement's estimate in milliseconds or in millions of instructions.
void measurement_format(const Results *results, const Measurement *measurement,
                        char text[NAME_SIZE]);

#endif
