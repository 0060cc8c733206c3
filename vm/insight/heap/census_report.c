#include "vm/insight/heap/census_report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "vm/insight/report/formats.h"

enum { CLASSES_LISTED = 20, LEVELS_LISTED = 5, TEXT_SIZE = 700 };

typedef struct Text {
  char text[TEXT_SIZE];
} Text;

static Text size_text(int64_t bytes, bool has_sign) {
  static const char *const units[] = {"B", "KB", "MB", "GB"};
  int power = 0;
  while (power < 3 && llabs(bytes) >> 10 * (power + 1) != 0) power++;
  Text size;
  snprintf(size.text, sizeof size.text, has_sign ? "%+.*f %s" : "%.*f %s", power != 0,
           (double)bytes / (double)(1 << 10 * power), units[power]);
  return size;
}

static Text node_size(const Census *census, uint32_t node) {
  return size_text((int64_t)census->nodes[node].bytes, false);
}

static Text summary_of(const Census *census, const Census *earlier) {
  Text summary;
  const int length = snprintf(summary.text, sizeof summary.text, "%.20s in %" PRIu64 " objects",
                              node_size(census, TREE_ROOT).text, census->objects);
  if (earlier == NULL) return summary;
  snprintf(summary.text + length, sizeof summary.text - (size_t)length,
           ": %.20s and %+" PRId64 " objects since the earlier image",
           size_text(census->nodes[TREE_ROOT].growth, true).text,
           (int64_t)(census->objects - earlier->objects));
  return summary;
}

static Text heading_of(const Census *census, const Census *earlier, uint32_t index) {
  const uint32_t holder = census->findings[index].holder;
  Text heading;
  const int length = snprintf(heading.text, sizeof heading.text, "%" PRIu32 ". %.512s: ", index + 1,
                              tree_name_at(&census->tree, holder));
  if (earlier != NULL) {
    snprintf(heading.text + length, sizeof heading.text - (size_t)length, "%.20s, to %.20s",
             size_text(census->nodes[holder].growth, true).text, node_size(census, holder).text);
  } else {
    snprintf(heading.text + length, sizeof heading.text - (size_t)length,
             "%.20s, %.1f%% of the heap", node_size(census, holder).text,
             100 * (double)census->nodes[holder].bytes / (double)census->nodes[TREE_ROOT].bytes);
  }
  return heading;
}

static void print_finding(const Census *census, const Finding *finding, FILE *out) {
  const Tree *tree = &census->tree;
  if (finding->path != NULL) fprintf(out, "   Path:     %s\n", finding->path);
  if (finding->other_path != NULL) fprintf(out, "   Also by:  %s\n", finding->other_path);
  const uint32_t shared = tree_find_child(tree, finding->holder, census->shared_name);
  const uint64_t alone = census->nodes[finding->holder].bytes -
                         (shared != TREE_ROOT ? census->nodes[shared].bytes : 0);
  fprintf(out, "   Retains:  %s", size_text((int64_t)alone, false).text);
  if (shared != TREE_ROOT)
    fprintf(out, "; other holders also lead to the remaining %s", node_size(census, shared).text);
  fputc('\n', out);
  uint32_t node = finding->bulk;
  for (int level = 0; level < LEVELS_LISTED && node != TREE_ROOT &&
                      census->nodes[node].growth >= census->nodes[finding->bulk].growth / 10;
       level++, node = census->nodes[node].chief) {
    fprintf(out, "   %-9s %*s%" PRIu32 " %s, with %s\n", level == 0 ? "Holds:" : "", 2 * level, "",
            tree->nodes[node].objects, tree_name_at(tree, node), node_size(census, node).text);
  }
}

// ---- Classes

typedef struct ClassRow {
  const char *name;
  ClassFigures now;
  int64_t more_objects, more_bytes;
} ClassRow;

static ClassRow class_row(const Census *census, const Census *earlier, uint32_t name) {
  const char *text = census->tree.names[name];
  const uint32_t earlier_name = earlier != NULL ? tree_find_name(&earlier->tree, text) : 0;
  const ClassFigures now = census->classes[name];
  const ClassFigures before =
      earlier_name != 0 ? earlier->classes[earlier_name] : (ClassFigures){0};
  return (ClassRow){text, now, (int64_t)(now.objects - before.objects),
                    (int64_t)(now.bytes - before.bytes)};
}

static void print_classes(const Census *census, const Census *earlier, FILE *out) {
  ClassRow rows[CLASSES_LISTED + 1] = {0};
  for (uint32_t name = 0; name < census->tree.name_count; name++) {
    const ClassRow row = class_row(census, earlier, name);
    int place = CLASSES_LISTED;
    for (; place > 0 && rows[place - 1].more_bytes < row.more_bytes; place--)
      rows[place] = rows[place - 1];
    rows[place] = row;
  }
  fputs(earlier != NULL ? "\nClasses that grew most:\n     growth     objects"
                        : "\nLargest classes:\n",
        out);
  fputs("       size     objects  class\n", out);
  for (const ClassRow *row = rows; row < rows + CLASSES_LISTED && row->more_bytes > 0; row++) {
    if (earlier != NULL)
      fprintf(out, "%11s %+11" PRId64, size_text(row->more_bytes, true).text, row->more_objects);
    fprintf(out, "%11s %11" PRIu64 "  %s\n", size_text((int64_t)row->now.bytes, false).text,
            row->now.objects, row->name);
  }
}

void census_print(const Census *census, const Census *earlier, FILE *out) {
  fprintf(out, "%s.\n\n%s\n", summary_of(census, earlier).text,
          census->finding_count == 0 ? "Nothing grew."
          : earlier != NULL          ? "What grew most:"
                                     : "What holds the most:");
  for (uint32_t i = 0; i < census->finding_count; i++) {
    fprintf(out, "\n%s\n", heading_of(census, earlier, i).text);
    print_finding(census, &census->findings[i], out);
  }
  print_classes(census, earlier, out);
}

// ---- The page

// Pharo has 20,000 holders, most of them too narrow to draw. `places` gets the new number of each
// node.
static bool merge_small_holders(const Census *census, Tree *merged, uint32_t *places) {
  enum { SMALL_FRACTION = 2000 };
  if (!tree_create(merged)) return false;
  for (uint32_t i = 0; i < census->finding_count; i++) places[census->findings[i].holder] = true;
  for (uint32_t node = 1; node < census->tree.node_count; node++) {
    const TreeNode *from = &census->tree.nodes[node];
    const bool is_small =
        from->parent == TREE_ROOT && !places[node] &&
        census->nodes[node].bytes < census->nodes[TREE_ROOT].bytes / SMALL_FRACTION;
    places[node] = tree_child(
        merged, places[from->parent],
        tree_name(merged, is_small ? "[smaller holders]" : tree_name_at(&census->tree, node)));
    merged->nodes[places[node]].objects += from->objects;
    merged->nodes[places[node]].own[0] += from->own[0];
  }
  return true;
}

static cJSON *finding_value(const Census *census, const Census *earlier, uint32_t index,
                            const uint32_t *places) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (stream == NULL) return NULL;
  print_finding(census, &census->findings[index], stream);
  fclose(stream);
  cJSON *value = json.cJSON_CreateObject();
  json.cJSON_AddNumberToObject(value, "node", places[census->findings[index].holder]);
  json.cJSON_AddStringToObject(value, "heading", heading_of(census, earlier, index).text);
  json.cJSON_AddStringToObject(value, "text", text);
  free(text);
  return value;
}

static cJSON *describe(const Census *census, const Census *earlier, const char *image_path,
                       const uint32_t *places) {
  Text title;
  snprintf(title.text, sizeof title.text, "Heap of %s", image_path);
  cJSON *about = json.cJSON_CreateObject();
  json.cJSON_AddStringToObject(about, "title", title.text);
  json.cJSON_AddStringToObject(about, "summary", summary_of(census, earlier).text);
  json.cJSON_AddStringToObject(about, "subject", "heap");
  cJSON *findings = json.cJSON_AddArrayToObject(about, "findings");
  for (uint32_t i = 0; i < census->finding_count; i++)
    json.cJSON_AddItemToArray(findings, finding_value(census, earlier, i, places));
  cJSON *growth = earlier != NULL ? json.cJSON_AddObjectToObject(about, "classGrowth") : NULL;
  for (uint32_t name = 0; growth != NULL && name < census->tree.name_count; name++) {
    const ClassRow row = class_row(census, earlier, name);
    if (row.more_bytes != 0) json.cJSON_AddNumberToObject(growth, row.name, (double)row.more_bytes);
  }
  return about;
}

bool census_write_page(const Census *census, const Census *earlier, const char *image_path,
                       FILE *out) {
  Tree merged = {0};
  uint32_t *places = calloc(census->tree.node_count, sizeof(uint32_t));
  const bool has_memory = places != NULL && merge_small_holders(census, &merged, places) &&
                          page_write(&merged, describe(census, earlier, image_path, places), out);
  tree_destroy(&merged);
  free(places);
  return has_memory;
}
