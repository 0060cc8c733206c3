// SocketPlugin: looking up names and addresses.
//
// The image has one look-up going at a time. Each runs on a thread of its own, since the system's
// resolver can be neither polled nor cancelled: an aborted one is left to finish and be thrown
// away. A primitive that wants a result before it is there parks its process.
//
// Numbers and "localhost" are answered at once. Pharo looks up the latter for its loopback address,
// and servers count on listening before the process that started them goes on.
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "platform/signals.h"
#include "vm/plugins/sockets/address.h"
#include "vm/runtime/scheduling/events.h"

enum { STATUS_UNINITIALIZED, STATUS_READY, STATUS_BUSY, STATUS_FAILED };
enum { FLAG_NUMERIC = 1, FLAG_PASSIVE = 2 };
enum { HOST_BYTES = 1025, SERVICE_BYTES = 256, MOST_RESULTS = 32 };

// The image numbers these from 0.
static const int types[] = {0, SOCK_STREAM, SOCK_DGRAM};
static const int protocols[] = {0, IPPROTO_TCP, IPPROTO_UDP};

typedef struct Result {
  Address address;
  int type;
  int protocol;
} Result;

// Until `is_done`, only its thread touches the rest.
typedef struct Lookup {
  Vm *vm;
  uint32_t semaphore;
  atomic_int owners;
  atomic_bool is_done;
  bool is_reverse;  // From results[0] to the host and service, instead of the other way.
  struct addrinfo hints;
  char host[HOST_BYTES];
  char service[SERVICE_BYTES];
  int error;
  size_t count;
  size_t position;
  Result results[MOST_RESULTS];
} Lookup;

static struct {
  uint32_t session_id;  // The VM's, once the image has initialised the network.
  uint32_t semaphore;
  Lookup *lookup;
} resolver;

// ---- Running a look-up ----

static void release(Lookup *lookup) {
  if (lookup != NULL && atomic_fetch_sub(&lookup->owners, 1) == 1) free(lookup);
}

// The service is the path.
static int find_local_address(Lookup *lookup) {
  Result *result = &lookup->results[0];
  size_t size = strlen(lookup->service);
  if (size == 0 || size >= sizeof result->address.local.sun_path) return EAI_SERVICE;
  result->address.size = sizeof result->address.local;
  result->address.any.sa_family = AF_UNIX;
  memcpy(result->address.local.sun_path, lookup->service, size);
  result->type = lookup->hints.ai_socktype != 0 ? lookup->hints.ai_socktype : SOCK_STREAM;
  lookup->count = 1;
  return 0;
}

static const char *unless_empty(const char *text) { return text[0] != 0 ? text : NULL; }

static int find_addresses(Lookup *lookup, const char *host, const char *service, int flags) {
  struct addrinfo hints = lookup->hints;
  hints.ai_flags = flags;
  struct addrinfo *list = NULL;
  int error = getaddrinfo(unless_empty(host), unless_empty(service), &hints, &list);
  if (error != 0) return error;
  for (struct addrinfo *each = list; each != NULL && lookup->count < MOST_RESULTS;
       each = each->ai_next) {
    Result *result = &lookup->results[lookup->count++];
    *result = (Result){{.size = each->ai_addrlen}, each->ai_socktype, each->ai_protocol};
    memcpy(&result->address.local, each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(list);
  return 0;
}

static int find_names(Lookup *lookup) {
  const Address *address = &lookup->results[0].address;
  return getnameinfo(&address->any, address->size, lookup->host, sizeof lookup->host,
                     lookup->service, sizeof lookup->service, lookup->hints.ai_flags);
}

// False if the answer needs the system's resolver.
static bool finish_at_once(Lookup *lookup) {
  enum { ONLY_NUMBERS = AI_NUMERICHOST | AI_NUMERICSERV };
  const int flags = lookup->hints.ai_flags;
  if (lookup->is_reverse) return false;
  if (lookup->hints.ai_family == AF_UNIX) {
    lookup->error = find_local_address(lookup);
    return true;
  }
  if (strcasecmp(lookup->host, "localhost") == 0 && (flags & AI_NUMERICHOST) == 0) {
    // With no host, getaddrinfo answers the loopback addresses, but then needs a service.
    const char *service = lookup->service[0] != 0 ? lookup->service : "0";
    return find_addresses(lookup, "", service, ONLY_NUMBERS) == 0;
  }
  return find_addresses(lookup, lookup->host, lookup->service, flags | ONLY_NUMBERS) == 0;
}

static void *run(void *argument) {
  Lookup *lookup = argument;
  lookup->error = lookup->is_reverse ? find_names(lookup)
                                     : find_addresses(lookup, lookup->host, lookup->service,
                                                      lookup->hints.ai_flags);
  lookup->is_done = true;
  if (lookup->owners > 1) {
    events_signal_external(lookup->vm, lookup->semaphore);
    primitive_wake_parked(lookup->vm);
  }
  release(lookup);
  return NULL;
}

static void abandon_lookup(Vm *vm) {
  if (resolver.lookup != NULL && !resolver.lookup->is_done) primitive_wake_parked(vm);
  release(resolver.lookup);
  resolver.lookup = NULL;
}

static Oop start(Vm *vm, Oop receiver, const Lookup *request) {
  if (resolver.session_id != vm->session_id) return primitive_fail(ERROR_INAPPROPRIATE);
  Lookup *lookup = malloc(sizeof *lookup);
  if (lookup == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  memcpy(lookup, request, sizeof *lookup);
  lookup->vm = vm;
  lookup->semaphore = resolver.semaphore;
  lookup->is_done = finish_at_once(lookup);
  lookup->owners = lookup->is_done ? 1 : 2;
  pthread_t thread;
  if (lookup->is_done) {
    events_signal_external(vm, lookup->semaphore);
  } else if (platform_thread_start(&thread, 0, run, lookup)) {
    pthread_detach(thread);
  } else {
    free(lookup);
    return primitive_fail(ERROR_LIMIT_EXCEEDED);
  }
  abandon_lookup(vm);
  resolver.lookup = lookup;
  return receiver;
}

PRIMITIVE(initialize) {
  int64_t semaphore = 0;
  if (!support_to_range(args[1], 0, UINT32_MAX, &semaphore)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  abandon_lookup(vm);
  resolver.session_id = vm->session_id;
  resolver.semaphore = (uint32_t)semaphore;
  return args[0];
}

PRIMITIVE(abort_lookup) {
  abandon_lookup(vm);
  return args[0];
}

PRIMITIVE(start_name_lookup) {
  Lookup request = {.hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}};
  if (!oop_is_bytes(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  // What cannot be a host's name is not found, like any other unknown one.
  if (!support_to_c_string(args[1], request.host, sizeof request.host)) request.host[0] = 0;
  return start(vm, args[0], &request);
}

PRIMITIVE(start_address_lookup) {
  Lookup request = {.is_reverse = true, .hints = {.ai_flags = NI_NAMEREQD | NI_NUMERICSERV}};
  if (!address_from_host(args[1], small_integer_from(0), &request.results[0].address)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return start(vm, args[0], &request);
}

// Host, service, flags, family, type, protocol.
PRIMITIVE(start_endpoint_lookup) {
  Lookup request = {0};
  int64_t flags = 0;
  int64_t type = 0;
  int64_t protocol = 0;
  if (!support_to_c_string(args[1], request.host, sizeof request.host) ||
      !support_to_c_string(args[2], request.service, sizeof request.service) ||
      !support_to_range(args[3], 0, SMALL_INTEGER_MAX, &flags) ||
      !address_to_family(args[4], &request.hints.ai_family) ||
      !support_to_range(args[5], 0, 2, &type) || !support_to_range(args[6], 0, 2, &protocol)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  request.hints.ai_flags = ((flags & FLAG_NUMERIC) != 0 ? AI_NUMERICHOST : 0) |
                           ((flags & FLAG_PASSIVE) != 0 ? AI_PASSIVE : 0);
  request.hints.ai_socktype = types[type];
  request.hints.ai_protocol = protocols[protocol];
  return start(vm, args[0], &request);
}

PRIMITIVE(start_endpoint_naming) {
  Lookup request = {.is_reverse = true};
  int64_t flags = 0;
  if (!address_from_endpoint(vm, args[1], &request.results[0].address) ||
      !support_to_range(args[2], 0, SMALL_INTEGER_MAX, &flags)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  request.hints.ai_flags = (flags & FLAG_NUMERIC) != 0 ? NI_NUMERICHOST | NI_NUMERICSERV : 0;
  return start(vm, args[0], &request);
}

// ---- Results ----

PRIMITIVE(status) {
  const Lookup *lookup = resolver.lookup;
  if (resolver.session_id != vm->session_id) return small_integer_from(STATUS_UNINITIALIZED);
  if (lookup != NULL && !lookup->is_done) return small_integer_from(STATUS_BUSY);
  return small_integer_from(lookup != NULL && lookup->error != 0 ? STATUS_FAILED : STATUS_READY);
}

PRIMITIVE(last_error) {
  const Lookup *lookup = resolver.lookup;
  return small_integer_from(lookup != NULL && lookup->is_done ? lookup->error : 0);
}

// Declares a primitive that reads `lookup` when it is done, provided that `condition` holds.
#define RESULT_PRIMITIVE(name, condition, answer)                                      \
  PRIMITIVE(name) {                                                                    \
    Lookup *lookup = resolver.lookup;                                                  \
    if (lookup != NULL && !lookup->is_done) return primitive_park();                   \
    return lookup != NULL && (condition) ? (answer) : primitive_fail(ERROR_NOT_FOUND); \
  }

static bool has_result(const Lookup *lookup) { return lookup->position < lookup->count; }
static bool has_names(const Lookup *lookup) { return lookup->is_reverse && lookup->error == 0; }
static const Result *current(const Lookup *lookup) { return &lookup->results[lookup->position]; }

static Oop number_among_three(const int values[3], int value) {
  return small_integer_from(value == values[1] ? 1 : value == values[2] ? 2 : 0);
}

static Oop text_size(const char *text) { return small_integer_from((int64_t)strlen(text)); }

static Oop fill_text(Vm *vm, const Oop *args, const char *text) {
  Bytes target;
  size_t size = strlen(text);
  if (!support_to_bytes(args[1], &target) || target.size < size) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[1], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  memcpy(target.data, text, size);
  return args[0];
}

RESULT_PRIMITIVE(found_host, has_result(lookup),
                 support_or_no_memory(address_new_host(vm, &current(lookup)->address)))
RESULT_PRIMITIVE(found_name, has_names(lookup), support_answer_string(vm, lookup->host))

RESULT_PRIMITIVE(endpoint_size, true,
                 has_result(lookup) ? address_endpoint_size(&current(lookup)->address)
                                    : small_integer_from(-1))
RESULT_PRIMITIVE(endpoint, has_result(lookup),
                 address_fill_endpoint(vm, &current(lookup)->address, args[1]))
RESULT_PRIMITIVE(endpoint_family, has_result(lookup),
                 address_family_number(current(lookup)->address.any.sa_family))
RESULT_PRIMITIVE(endpoint_type, has_result(lookup),
                 number_among_three(types, current(lookup)->type))
RESULT_PRIMITIVE(endpoint_protocol, has_result(lookup),
                 number_among_three(protocols, current(lookup)->protocol))
RESULT_PRIMITIVE(next_endpoint, true, vm_boolean(vm, ++lookup->position < lookup->count))

RESULT_PRIMITIVE(host_name_size, has_names(lookup), text_size(lookup->host))
RESULT_PRIMITIVE(host_name, has_names(lookup), fill_text(vm, args, lookup->host))
RESULT_PRIMITIVE(service_name_size, has_names(lookup), text_size(lookup->service))
RESULT_PRIMITIVE(service_name, has_names(lookup), fill_text(vm, args, lookup->service))

// ---- This machine ----

// Its size without an argument; with one, fills that.
PRIMITIVE(own_name) {
  char name[HOST_BYTES] = {0};
  if (gethostname(name, sizeof name - 1) != 0) return primitive_fail_with_os_error(vm, errno);
  return argument_count == 0 ? text_size(name) : fill_text(vm, args, name);
}

// That of the first interface that leads anywhere, or zeros.
PRIMITIVE(own_host) {
  struct ifaddrs *interfaces = NULL;
  if (getifaddrs(&interfaces) != 0) return primitive_fail_with_os_error(vm, errno);
  Address address = {0};
  for (struct ifaddrs *each = interfaces; each != NULL && address.size == 0;
       each = each->ifa_next) {
    if (each->ifa_addr != NULL && each->ifa_addr->sa_family == AF_INET &&
        (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING) {
      address.size = sizeof address.ipv4;
      memcpy(&address.ipv4, each->ifa_addr, address.size);
    }
  }
  freeifaddrs(interfaces);
  return support_or_no_memory(address_new_host(vm, &address));
}

NAMED_PRIMITIVES("SocketPlugin", {"primitiveInitializeNetwork", initialize, 1, 1},
                 {"primitiveResolverAbortLookup", abort_lookup, 0, 0},
                 {"primitiveResolverAddressLookupResult", found_name, 0, 0},
                 {"primitiveResolverError", last_error, 0, 0},
                 {"primitiveResolverGetAddressInfo", start_endpoint_lookup, 6, 6},
                 {"primitiveResolverGetAddressInfoFamily", endpoint_family, 0, 0},
                 {"primitiveResolverGetAddressInfoNext", next_endpoint, 0, 0},
                 {"primitiveResolverGetAddressInfoProtocol", endpoint_protocol, 0, 0},
                 {"primitiveResolverGetAddressInfoResult", endpoint, 1, 1},
                 {"primitiveResolverGetAddressInfoSize", endpoint_size, 0, 0},
                 {"primitiveResolverGetAddressInfoType", endpoint_type, 0, 0},
                 {"primitiveResolverGetNameInfo", start_endpoint_naming, 2, 2},
                 {"primitiveResolverGetNameInfoHostResult", host_name, 1, 1},
                 {"primitiveResolverGetNameInfoHostSize", host_name_size, 0, 0},
                 {"primitiveResolverGetNameInfoServiceResult", service_name, 1, 1},
                 {"primitiveResolverGetNameInfoServiceSize", service_name_size, 0, 0},
                 {"primitiveResolverHostNameResult", own_name, 1, 1},
                 {"primitiveResolverHostNameSize", own_name, 0, 0},
                 {"primitiveResolverLocalAddress", own_host, 0, 0},
                 {"primitiveResolverNameLookupResult", found_host, 0, 0},
                 {"primitiveResolverStartAddressLookup", start_address_lookup, 1, 1},
                 {"primitiveResolverStartNameLookup", start_name_lookup, 1, 1},
                 {"primitiveResolverStatus", status, 0, 0})
