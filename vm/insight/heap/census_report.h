// A census for people.
#ifndef VM_INSIGHT_HEAP_CENSUS_REPORT_H_
#define VM_INSIGHT_HEAP_CENSUS_REPORT_H_

#include "vm/insight/heap/census.h"

// `earlier` is the one that census_take was given. The second needs json_load, and answers false if
// memory is short.
void census_print(const Census *census, const Census *earlier, FILE *out);
bool census_write_page(const Census *census, const Census *earlier, const char *image_path,
                       FILE *out);

#endif  // VM_INSIGHT_HEAP_CENSUS_REPORT_H_
