// What this program is and what it runs on. Strings are static.
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <stdbool.h>

#include <stdint.h>
#include <sys/types.h>

#if UINTPTR_MAX != 0xffffffffffffffffu
#error "Fresnel needs a 64-bit CPU: it runs 64-bit Spur images, whose words are pointers"
#endif
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Fresnel needs a little-endian CPU: Spur images are used in the byte order of the file"
#endif

// Absolute, with links resolved; empty if the system will not say.
const char *platform_executable_path(void);

// In the spelling that images test for: "unix" or "Mac OS"; "linux-gnu" or "1000"; "x86_64",
// "aarch64" (Linux), "arm64" (macOS), "ppc64le" and so on.
const char *platform_os_name(void);
const char *platform_os_version(void);
const char *platform_cpu_name(void);

// Where programs keep caches, after the name of the home folder: "/.cache" or "/Library/Caches".
const char *platform_cache_folder_in_home(void);

// For people: the processor's model, and how many cores are online.
const char *platform_cpu_model(void);
int platform_cpu_count(void);

// Whether a second thread of this process may run beside the first, and cost it no time.
bool platform_has_second_core(void);

// The environment variables as they are now, each NAME=VALUE; NULL after `clearenv`.
char **platform_environment(void);

// In process 1 of a container, goes on in a child. The process itself stays behind to pass signals
// on and reap orphans, and exits with the child's status. Call before any thread starts.
void platform_leave_first_process(void);

// The process that the one of this number has left to go on in, or else that one itself.
pid_t platform_process_that_runs(pid_t process);

// Opens /dev/null on any standard stream that is closed, so that no file takes its place,
// raises the limit on open descriptors as far as is allowed, and unblocks the signals that the
// parent left blocked. Call before opening anything.
void platform_prepare_process(void);

#endif
