#include "vm/plugins/sockets/options.h"

#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "platform/network.h"

typedef struct Option {
  const char *name;
  int level;
  int number;
} Option;

static bool find_option(const char *name, Option *option) {
#define OPTION(level, name) \
  { #name, level, name }
  const Option options[] = {
      OPTION(SOL_SOCKET, SO_BROADCAST),
      OPTION(SOL_SOCKET, SO_DEBUG),
      OPTION(SOL_SOCKET, SO_DONTROUTE),
      OPTION(SOL_SOCKET, SO_KEEPALIVE),
      OPTION(SOL_SOCKET, SO_LINGER),
      OPTION(SOL_SOCKET, SO_OOBINLINE),
      OPTION(SOL_SOCKET, SO_RCVBUF),
      OPTION(SOL_SOCKET, SO_REUSEADDR),
      OPTION(SOL_SOCKET, SO_REUSEPORT),
      OPTION(SOL_SOCKET, SO_SNDBUF),
      OPTION(IPPROTO_IP, IP_ADD_MEMBERSHIP),
      OPTION(IPPROTO_IP, IP_DROP_MEMBERSHIP),
      OPTION(IPPROTO_IP, IP_HDRINCL),
      OPTION(IPPROTO_IP, IP_MULTICAST_IF),
      OPTION(IPPROTO_IP, IP_MULTICAST_LOOP),
      OPTION(IPPROTO_IP, IP_MULTICAST_TTL),
      OPTION(IPPROTO_IP, IP_TOS),
      OPTION(IPPROTO_IP, IP_TTL),
      OPTION(IPPROTO_IPV6, IPV6_V6ONLY),
      OPTION(IPPROTO_TCP, TCP_KEEPCNT),
      OPTION(IPPROTO_TCP, TCP_KEEPINTVL),
      OPTION(IPPROTO_TCP, TCP_MAXSEG),
      OPTION(IPPROTO_TCP, TCP_NODELAY),
      {"TCP_CORK", IPPROTO_TCP, platform_tcp_cork_option()},
  };
#undef OPTION
  for (size_t i = 0; i < sizeof options / sizeof options[0]; i++) {
    *option = options[i];
    if (strcmp(option->name, name) == 0) return true;
  }
  errno = ENOPROTOOPT;
  return false;
}

// Its number is a time in seconds. Only 0 is taken, which resets the connection as it closes: any
// other would make closing block.
static bool is_linger(Option option) {
  return option.level == SOL_SOCKET && option.number == SO_LINGER;
}

bool socket_option_get(int descriptor, const char *name, int *value) {
  Option option;
  union {
    int number;
    struct linger linger;
  } result = {0};
  if (!find_option(name, &option)) return false;
  socklen_t size = is_linger(option) ? sizeof result.linger : sizeof result.number;
  if (getsockopt(descriptor, option.level, option.number, &result, &size) != 0) return false;
  *value = result.number;
  return true;
}

static bool parse_number(Bytes text, int *value) {
  char digits[16];
  if (text.size == 0 || text.size >= sizeof digits) return false;
  memcpy(digits, text.data, text.size);
  digits[text.size] = 0;
  char *end = NULL;
  long number = strtol(digits, &end, 10);
  if (end != digits + text.size || number < INT_MIN || number > INT_MAX) return false;
  *value = (int)number;
  return true;
}

bool socket_option_set(int descriptor, const char *name, Bytes text, int *value) {
  Option option;
  if (!find_option(name, &option)) return false;
  *value = 0;
  bool is_number = parse_number(text, value);
  struct linger linger = {is_number && *value == 0, 0};
  if (is_linger(option)) {
    text = (Bytes){(uint8_t *)&linger, sizeof linger};
  } else if (is_number) {
    text = (Bytes){(uint8_t *)value, sizeof *value};
  }
  return setsockopt(descriptor, option.level, option.number, text.data, (socklen_t)text.size) == 0;
}
