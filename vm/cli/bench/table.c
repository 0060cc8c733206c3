#include "vm/cli/bench/table.h"

#include <string.h>

int table_row_count(const Results *results, TableKind kind) {
  return 1 + results->series[0].count + (kind == TABLE_GAINS);
}

void table_cell(const Results *results, TableKind kind, int row, int column, char text[NAME_SIZE]) {
  const Series *base = results->series;
  const char *name = row > 0 && row <= base->count ? base->measurements[row - 1].name : NULL;
  if (column == 0) {
    snprintf(text, NAME_SIZE, "%s", name ? name : row ? "Geometric mean" : "Benchmark");
    return;
  }
  const Series *series = &results->series[column - 1];
  if (row == 0) {
    memcpy(text, series->label, NAME_SIZE);
  } else if (kind == TABLE_GAINS) {
    estimate_format(series == base ? (Estimate){1, 0} : series_gain(base, series, name), "x", text);
  } else if (kind == TABLE_MEASUREMENTS) {
    measurement_format(results, series_find(series, name), text);
  } else {
    double bytes = series_find(series, name)->code_bytes;
    snprintf(text, NAME_SIZE, bytes > 0 ? "%.1f KB" : "-", bytes / 1024);
  }
}

const char *table_title(const Results *results, TableKind kind) {
  bool counts = results->counts_instructions;
  if (kind == TABLE_MEASUREMENTS) return counts ? "Instructions per run" : "Time per run";
  if (kind == TABLE_GAINS) {
    if (results->count < 2) return NULL;
    return counts ? "How many times fewer instructions" : "How many times faster";
  }
  for (int i = 0; i < results->count; i++) {
    if (results->series[i].measurements[0].code_bytes > 0) return "Machine code";
  }
  return NULL;
}

static int characters_in(const char *utf8) {
  int count = 0;
  for (; *utf8; utf8++) count += (*utf8 & 0xc0) != 0x80;
  return count;
}

void table_print(const Results *results, TableKind kind) {
  const char *title = table_title(results, kind);
  if (!title) return;
  int rows = table_row_count(results, kind);
  int widths[1 + MAX_SERIES] = {0};
  char text[NAME_SIZE];
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column <= results->count; column++) {
      table_cell(results, kind, row, column, text);
      if (characters_in(text) > widths[column]) widths[column] = characters_in(text);
    }
  }
  printf("%s%s\n", kind == TABLE_MEASUREMENTS ? "" : "\n", title);
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column <= results->count; column++) {
      table_cell(results, kind, row, column, text);
      int padding = widths[column] - characters_in(text);
      printf("%*s%s%*s", column ? padding + 3 : 0, "", text, column ? 0 : padding, "");
    }
    putchar('\n');
  }
}
