// SDL2DisplayPlugin: signals a semaphore when SDL has events, so that the image need not poll.
//
// The image loads and drives SDL itself. The plugin watches SDL's connection to the X server, and
// has SDL read from it; SDL then reports each event that it queues. With any other video driver, or
// away from the main thread, the plugin says that it is absent and the image polls.
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "platform/optional_library.h"
#include "vm/primitives/support.h"
#include "vm/runtime/scheduling/events.h"

// SDL's headers would bring in the X server's, which a build must not need. These parts of its
// binary interface are fixed for all of version 2.
enum { INIT_VIDEO = 0x20, WINDOW_EVENT = 0x200, POLL_SENTINEL = 0x7F00, SYSTEM_X11 = 2 };

typedef struct EventHead {
  uint32_t type;
  uint32_t timestamp;
  uint32_t window_id;
} EventHead;

typedef struct WindowInfo {
  uint8_t version[3];
  int system;
  void *display;
  uint8_t rest[56];
} WindowInfo;

typedef int (*EventWatch)(void *data, EventHead *event);

const char *SDL_GetCurrentVideoDriver(void);
uint32_t SDL_WasInit(uint32_t subsystems);
void SDL_AddEventWatch(EventWatch watch, void *data);
void SDL_DelEventWatch(EventWatch watch, void *data);
void SDL_PumpEvents(void);
void *SDL_GetWindowFromID(uint32_t id);
int SDL_GetWindowWMInfo(void *window, WindowInfo *info);
int XConnectionNumber(void *display);

// clang-format off
#define SDL_FUNCTIONS(F)                                                                   \
  F(SDL_AddEventWatch) F(SDL_DelEventWatch) F(SDL_GetCurrentVideoDriver)                   \
  F(SDL_GetWindowFromID) F(SDL_GetWindowWMInfo) F(SDL_PumpEvents) F(SDL_WasInit)
// clang-format on
#define X11_FUNCTIONS(F) F(XConnectionNumber)

static struct { SDL_FUNCTIONS(OPTIONAL_FUNCTION) } libsdl;

static struct { X11_FUNCTIONS(OPTIONAL_FUNCTION) } x11;

static OptionalLibrary sdl_library = {
    .purpose = "a window",
    .stem = "libSDL2-2.0",
    .versions = {"0"},
    .debian = "libsdl2-2.0-0",
    .fedora = "SDL2",
    .homebrew = "sdl2",
    OPTIONAL_TABLE(libsdl, SDL_FUNCTIONS),
};

static OptionalLibrary x11_library = {
    .purpose = "waiting for a window's events",
    .stem = "libX11",
    .versions = {"6"},
    .debian = "libx11-6",
    .fedora = "libX11",
    .homebrew = "libx11",
    OPTIONAL_TABLE(x11, X11_FUNCTIONS),
};

// There is one SDL in a process.
static struct {
  _Atomic uint32_t semaphore_index;
  _Atomic uint32_t latest_window_id;
  // Our own duplicate, so that its number stays ours if SDL closes the display.
  int connection;
} sdl = {.connection = -1, .latest_window_id = 1};

static bool has_desktop(const VmOptions *options) {
  for (uint32_t i = 0; i < options->image_argument_count; i++) {
    if (strcmp(options->image_arguments[i], "--interactive") == 0) return true;
  }
  return false;
}

static bool can_wait_for_events(const Vm *vm) {
  // Pharo asks at every start, on a server too.
  sdl_library.is_not_missed = !has_desktop(&vm->options);
  if (vm->options.on_worker_thread || !optional_library_load(&sdl_library)) return false;
  const char *driver = libsdl.SDL_GetCurrentVideoDriver();
  return driver != NULL && strcmp(driver, "x11") == 0 && optional_library_load(&x11_library);
}

// SDL calls this on whichever thread queues the event.
static int note_event(void *vm, EventHead *event) {
  if (event->type == WINDOW_EVENT) sdl.latest_window_id = event->window_id;
  if (event->type != POLL_SENTINEL) events_signal_external(vm, sdl.semaphore_index);
  return 0;
}

static void disconnect(Vm *vm) {
  event_source_forget(vm->event_source, sdl.connection);
  close(sdl.connection);
  sdl.connection = -1;
}

static void read_connection(void *data, int descriptor, uint32_t ready) {
  Vm *vm = data;
  bool is_alive = (ready & IO_BROKEN) == 0 && libsdl.SDL_WasInit(INIT_VIDEO) != 0;
  if (is_alive) libsdl.SDL_PumpEvents();
  if (!is_alive ||
      !event_source_watch(vm->event_source, descriptor, IO_READABLE, read_connection, vm)) {
    disconnect(vm);
  }
}

// SDL tells of its display only through a window, and numbers windows in order.
static void connect_through_a_window(Vm *vm) {
  for (uint32_t id = 1; id <= sdl.latest_window_id + 8 && sdl.connection < 0; id++) {
    void *window = libsdl.SDL_GetWindowFromID(id);
    WindowInfo info = {.version = {2, 0, 6}};
    if (window == NULL || !libsdl.SDL_GetWindowWMInfo(window, &info) || info.system != SYSTEM_X11)
      continue;
    sdl.connection = fcntl(x11.XConnectionNumber(info.display), F_DUPFD_CLOEXEC, 3);
    if (sdl.connection >= 0) read_connection(vm, sdl.connection, IO_READABLE);
  }
}

// Drawing waits for the server's replies, and may read events along with them.
static void before_sleep(Vm *vm) {
  if (libsdl.SDL_WasInit(INIT_VIDEO) == 0) return;
  if (sdl.connection < 0) connect_through_a_window(vm);
  libsdl.SDL_PumpEvents();
}

PRIMITIVE(has_plugin) { return vm_boolean(vm, can_wait_for_events(vm)); }

// (index of an external semaphore)
PRIMITIVE(set_input_semaphore) {
  int64_t index = 0;
  if (!support_to_range(args[1], 1, UINT32_MAX, &index)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (!can_wait_for_events(vm)) return primitive_fail(ERROR_UNSUPPORTED);
  sdl.semaphore_index = (uint32_t)index;
  libsdl.SDL_DelEventWatch(note_event, vm);
  libsdl.SDL_AddEventWatch(note_event, vm);
  vm->before_sleep = before_sleep;
  before_sleep(vm);
  // For what was queued already.
  events_signal_external(vm, (uint32_t)index);
  return args[0];
}

NAMED_PRIMITIVES("SDL2DisplayPlugin", {"primitiveHasDisplayPlugin", has_plugin, 0, 0},
                 {"primitiveSetSDL2Input", set_input_semaphore, 1, 1})
