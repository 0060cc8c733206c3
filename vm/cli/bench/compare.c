#include <string.h>

#include "vm/cli/bench/command.h"
#include "vm/cli/bench/report.h"
#include "vm/cli/bench/support.h"
#include "vm/cli/bench/table.h"
#include "vm/cli/complain.h"

static const char USAGE[] =
    "Usage: fresnel compare [--html=FILE] [--svg=FILE] A.json B.json...\n"
    "\n"
    "Compares results of `fresnel bench --json` with the first series among them.\n"
    "  --html=FILE   where the report goes (comparison.html)\n"
    "  --svg=FILE    write its chart alone as well\n";

int compare_command(const CommandLine *line) {
  static Results results;
  const char *page = "comparison.html", *chart = NULL;
  for (int i = 0; i < line->argument_count; i++) {
    const char *word = line->arguments[i];
    if (strcmp(word, "--help") == 0) return fputs(USAGE, stdout) == EOF;
    if (command_line_take_option(line, &i, "--html", &page) ||
        command_line_take_option(line, &i, "--svg", &chart))
      continue;
    if (word[0] == '-') return complain("bad option %s; see fresnel compare --help", word);
    if (!results_add_file(&results, word)) return 1;
  }
  if (results.count < 2) return complain("compare needs two series; see fresnel compare --help");

  table_print(&results, TABLE_MEASUREMENTS);
  table_print(&results, TABLE_GAINS);
  table_print(&results, TABLE_CODE_SIZES);
  if (!write_results_file(page, &results, report_write_page) ||
      !write_results_file(chart, &results, report_write_chart)) {
    return 1;
  }
  printf("\nThe report is in %s.\n", page);
  return 0;
}
