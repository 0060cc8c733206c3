// The forms in which a tree is written. All but the first need json_load. They answer false if
// memory is short, and leave errors of writing in the stream.
#ifndef VM_INSIGHT_REPORT_FORMATS_H_
#define VM_INSIGHT_REPORT_FORMATS_H_

#include <stdio.h>

#include "vm/insight/report/tree.h"
#include "vm/json/json.h"

typedef enum Format { FORMAT_PAGE, FORMAT_FOLDED, FORMAT_CPUPROFILE, FORMAT_NONE } Format;

#define FORMAT_EXTENSIONS ".html, .folded or .cpuprofile"
Format format_of_path(const char *path);

// A line for each node with a weight of its own: the names down to it, joined by ';', and the
// weight.
bool folded_write(const Tree *tree, FILE *out);

// So many samples in a row had this stack.
typedef struct Run {
  uint32_t node, samples;
} Run;

// V8's format. Each sample lasts as long, so idle time leaves no gap.
bool cpuprofile_write(const Tree *tree, const Run *runs, size_t run_count,
                      uint32_t microseconds_per_sample, FILE *out);

// One file that needs no other. It deletes `about`, whose members page.js lists.
bool page_write(const Tree *tree, cJSON *about, FILE *out);

#endif  // VM_INSIGHT_REPORT_FORMATS_H_
