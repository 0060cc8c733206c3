// The rescue copy: what a failed save would have written, in a new folder that only its owner can
// enter. A run has one copy, and never touches that of another run, which may be all that is left
// of its work.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/snapshot/saving.h"

// A folder that must exist, and those to make in it.
typedef struct Place {
  const char *base;
  const char *below;
} Place;

static void remove_with_folder(char *path) {
  unlink(path);
  path[path_folder_length(path)] = '\0';
  rmdir(path);
  path[0] = '\0';
}

static bool write_copy(Writer *writer, const char *path, SnapshotError *error) {
  return replacement_save(writer, &system_disk_calls, path, 0600, error) == REPLACEMENT_DONE;
}

static bool write_new_copy(Writer *writer, Place place, const char *name, char *path,
                           SnapshotError *error) {
  if (place.base == NULL || place.base[0] != '/') return false;
  const char *folder = "/fresnel-rescue-XXXXXX";
  if (snprintf(path, PATH_MAX, "%s%s%s/%s", place.base, place.below, folder, name) >= PATH_MAX)
    return false;
  char *last_slash = path + path_folder_length(path) - 1;
  for (char *slash = path + strlen(place.base); (slash = strchr(slash + 1, '/')) != last_slash;) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  *last_slash = '\0';
  if (mkdtemp(path) == NULL) return snapshot_fail(error, errno, "%s", strerror(errno));
  disk_sync_folder_of(&system_disk_calls, path);
  *last_slash = '/';
  if (write_copy(writer, path, error)) return true;
  remove_with_folder(path);
  return false;
}

static bool write_somewhere(Rescue *rescue, Writer *writer, const char *name,
                            SnapshotError *error) {
  if (rescue->path[0] != '\0' && write_copy(writer, rescue->path, error)) return true;
  // The most lasting first. The last is memory, which has room when every disk is full.
  const Place places[] = {{getenv("XDG_STATE_HOME"), ""},
                          {getenv("HOME"), "/.local/state"},
                          {getenv("STATE_DIRECTORY"), ""},
                          {getenv("TMPDIR"), ""},
                          {"/var/tmp", ""},
                          {"/tmp", ""},
                          {"/dev/shm", ""}};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    char path[PATH_MAX];
    if (!write_new_copy(writer, places[i], name, path, error)) continue;
    if (rescue->path[0] != '\0') remove_with_folder(rescue->path);
    memcpy(rescue->path, path, sizeof path);
    return true;
  }
  return false;
}

void snapshot_rescue(Rescue *rescue, Heap *heap, const SnapshotSettings *settings,
                     const char *image_path, FILE *log) {
  rescue->is_needed = true;
  // The save may have failed for its very name.
  const char *name = image_path + path_folder_length(image_path);
  if (name[strspn(name, ".")] == '\0' || strlen(name) > NAME_MAX) name = "rescued.image";
  SnapshotError error;
  Writer *writer = writer_create(heap, settings, &error);
  if (writer != NULL && write_somewhere(rescue, writer, name, &error)) {
    snprintf(rescue->image_path, sizeof rescue->image_path, "%s", image_path);
    fprintf(log, "fresnel: the work is safe in a rescue copy: %s\n", rescue->path);
  } else {
    fprintf(log, "fresnel: no rescue copy could be written: %s%s%s\n", strerror(error.os_error),
            rescue->path[0] != '\0' ? "; an earlier one is still in " : "", rescue->path);
  }
  if (writer != NULL) writer_destroy(writer);
}

void snapshot_end_rescue(Rescue *rescue, const char *image_path, FILE *log) {
  rescue->is_needed = false;
  if (rescue->path[0] == '\0' || strcmp(image_path, rescue->image_path) != 0) return;
  remove_with_folder(rescue->path);
  fprintf(log, "fresnel: %s is now saved, and its rescue copy removed\n", image_path);
}
