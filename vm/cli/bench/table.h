// Results as tables of text, for a terminal or a page to lay out.
#ifndef VM_CLI_BENCH_TABLE_H
#define VM_CLI_BENCH_TABLE_H

#include "vm/cli/bench/results.h"

typedef enum TableKind {
  TABLE_MEASUREMENTS,
  TABLE_GAINS,  // over the first series; its last row is the geometric mean
  TABLE_CODE_SIZES,
} TableKind;

// Row 0 and column 0 are headings.
int table_row_count(const Results *results, TableKind kind);
void table_cell(const Results *results, TableKind kind, int row, int column, char text[NAME_SIZE]);

// NULL if the results have nothing for such a table.
const char *table_title(const Results *results, TableKind kind);

void table_print(const Results *results, TableKind kind);

#endif
