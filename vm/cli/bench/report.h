// The HTML report and its chart. Neither refers to anything outside itself.
#ifndef VM_CLI_BENCH_REPORT_H
#define VM_CLI_BENCH_REPORT_H

#include "vm/cli/bench/results.h"

void report_write_page(const Results *results, FILE *out);

// An SVG document: each series' gain over the first, by benchmark.
void report_write_chart(const Results *results, FILE *out);

#endif
