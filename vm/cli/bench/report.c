#include "vm/cli/bench/report.h"

#include <math.h>

#include "vm/cli/bench/table.h"

// The chart's layout, in pixels.
enum { WIDTH = 820, LEFT = 150, RIGHT = 60, LINE = 18, BAR = 13, GAP = 9 };

// Okabe and Ito's palette, which colour-blind readers can tell apart.
static const char *colour(int series) {
  static const char *const palette[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                        "#56b4e9", "#d55e00", "#f0e442", "#666666"};
  return palette[(series - 1) % 8];
}

static void write_text(FILE *out, const char *before, const char *text, const char *after) {
  fputs(before, out);
  for (; *text; text++) {
    if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'') {
      fprintf(out, "&#%d;", *text);
    } else {
      fputc(*text, out);
    }
  }
  fputs(after, out);
}

static Estimate gain_in_row(const Results *results, int row, int series) {
  const Series *base = results->series;
  const char *name = row < base->count ? base->measurements[row].name : NULL;
  return series_gain(base, &results->series[series], name);
}

// A logarithmic axis, so that twice as fast and half as fast look equally far from the base.
typedef struct Axis {
  int least, most;  // powers of two
} Axis;

static Axis fit_axis(const Results *results) {
  Axis axis = {0, 1};
  for (int row = 0; row < results->series[0].count; row++) {
    for (int series = 1; series < results->count; series++) {
      double power = log2(gain_in_row(results, row, series).value);
      if (power < axis.least) axis.least = (int)floor(power);
      if (power > axis.most) axis.most = (int)ceil(power);
    }
  }
  return axis;
}

static double position(Axis axis, double gain) {
  double share = (log2(gain) - axis.least) / (axis.most - axis.least);
  return LEFT + fmin(fmax(share, 0), 1) * (WIDTH - LEFT - RIGHT);
}

static void write_axis(Axis axis, int top, int bottom, FILE *out) {
  int step = 1 + (axis.most - axis.least) / 12;
  for (int power = axis.least; power <= axis.most; power++) {
    if (power % step) continue;
    double x = position(axis, exp2(power));
    fprintf(out, "<path d='M%.1f %dV%d' stroke='%s'/>", x, top, bottom, power ? "#ddd" : "#222");
    fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>%s%gx</text>\n", x, bottom + 15,
            power < 0 ? "1/" : "", exp2(fabs((double)power)));
  }
}

static void write_bar(Axis axis, Estimate gain, int series, int y, FILE *out) {
  double base = position(axis, 1), end = position(axis, gain.value);
  double spread = fmax(gain.spread, 1);
  double low = position(axis, gain.value / spread), high = position(axis, gain.value * spread);
  fprintf(out, "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>", fmin(base, end), y,
          fmax(fabs(end - base), 1), BAR - 1, colour(series));
  fprintf(out, "<path d='M%.1f %dH%.1f' stroke='#222'/>", low, y + BAR / 2, high);
  char text[NAME_SIZE];
  estimate_format((Estimate){gain.value, 0}, "x", text);
  fprintf(out, "<text x='%.1f' y='%d' font-size='11'>%s</text>\n", fmax(high, base) + 4,
          y + BAR - 3, text);
}

void report_write_chart(const Results *results, FILE *out) {
  int rows = results->series[0].count + 1;
  int top = LINE * (results->count + 1);
  int row_height = BAR * (results->count - 1) + GAP;
  int bottom = top + rows * row_height;
  fprintf(out,
          "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 %d %d' fill='#222' "
          "font-family='sans-serif' font-size='13'>\n"
          "<rect width='100%%' height='100%%' fill='#fff'/>\n",
          WIDTH, bottom + 24);
  fprintf(out, "<text x='%d' y='%d' font-weight='bold'>%s", LEFT, LINE,
          table_title(results, TABLE_GAINS));
  write_text(out, " than ", results->series[0].label, "</text>\n");
  for (int series = 1; series < results->count; series++) {
    int y = LINE * (series + 1);
    fprintf(out, "<rect x='%d' y='%d' width='12' height='12' fill='%s'/><text x='%d' y='%d'>", LEFT,
            y - 11, colour(series), LEFT + 18, y);
    write_text(out, "", results->series[series].label, "</text>\n");
  }
  Axis axis = fit_axis(results);
  write_axis(axis, top, bottom, out);
  for (int row = 0; row < rows; row++) {
    int y = top + row * row_height;
    char name[NAME_SIZE];
    table_cell(results, TABLE_GAINS, row + 1, 0, name);
    fprintf(out, "<text x='%d' y='%d' text-anchor='end'%s>", LEFT - 8, y + row_height / 2 + 4,
            row == rows - 1 ? " font-weight='bold'" : "");
    write_text(out, "", name, "</text>\n");
    for (int series = 1; series < results->count; series++) {
      write_bar(axis, gain_in_row(results, row, series), series, y + GAP / 2 + BAR * (series - 1),
                out);
    }
  }
  fputs("</svg>\n", out);
}

static void write_table(const Results *results, TableKind kind, FILE *out) {
  const char *title = table_title(results, kind);
  if (!title) return;
  fprintf(out, "<h2>%s</h2>\n<table class='figures%s'>\n", title,
          kind == TABLE_GAINS ? " totalled" : "");
  for (int row = 0; row < table_row_count(results, kind); row++) {
    fputs("<tr>", out);
    for (int column = 0; column <= results->count; column++) {
      char text[NAME_SIZE];
      table_cell(results, kind, row, column, text);
      write_text(out, row ? "<td>" : "<th>", text, row ? "</td>" : "</th>");
    }
    fputs("</tr>\n", out);
  }
  fputs("</table>\n", out);
}

void report_write_page(const Results *results, FILE *out) {
  fputs(
      "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width'>\n<title>Fresnel benchmarks</title>\n"
      "<style>\n"
      "body { font: 15px/1.5 sans-serif; color: #222; max-width: 54em; margin: 2em auto; "
      "padding: 0 1em }\n"
      "table { border-collapse: collapse; display: block; overflow-x: auto }\n"
      "th, td { padding: .2em .8em; border-bottom: 1px solid #ddd; text-align: left }\n"
      ".figures tr > * + * { text-align: right; font-variant-numeric: tabular-nums }\n"
      ".figures td { white-space: nowrap }\n"
      ".totalled tr:last-child { font-weight: bold }\n"
      "</style>\n<h1>Fresnel benchmarks</h1>\n",
      out);
  fprintf(out, "<p>%s The problem sizes are the %s ones. Further right is better.</p>\n",
          results->counts_instructions
              ? "These are instructions counted under an emulator, not times."
              : "Each figure is a geometric mean over separate processes; ± and the thin lines "
                "give its 95% confidence interval.",
          results->small ? "small" : "full");
  report_write_chart(results, out);
  write_table(results, TABLE_GAINS, out);
  write_table(results, TABLE_MEASUREMENTS, out);
  write_table(results, TABLE_CODE_SIZES, out);
  fputs("<h2>What was measured</h2>\n<table>\n", out);
  fputs("<tr><th>Series</th><th>VM</th><th>Machine</th></tr>\n", out);
  for (int i = 0; i < results->count; i++) {
    write_text(out, "<tr><td>", results->series[i].label, "</td>");
    write_text(out, "<td>", results->series[i].vm, "</td>");
    write_text(out, "<td>", results->series[i].machine, "</td></tr>\n");
  }
  fputs("</table>\n</html>\n", out);
}
