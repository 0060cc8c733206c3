#include "vm/plugins/sockets/address.h"

#include <arpa/inet.h>

typedef struct EndpointHeader {
  uint32_t session_id;
  uint32_t size;
} EndpointHeader;

static const int families[] = {AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6};
enum { FAMILY_COUNT = sizeof families / sizeof families[0] };

bool address_to_family(Oop oop, int *family) {
  int64_t number = 0;
  if (!support_to_range(oop, 0, FAMILY_COUNT - 1, &number)) return false;
  *family = families[number];
  return true;
}

Oop address_family_number(int family) {
  int number = FAMILY_COUNT - 1;
  while (number > 0 && families[number] != family) number--;
  return small_integer_from(number);
}

// ---- Hosts and ports ----

static bool set_port(Address *address, Oop port) {
  int64_t number = 0;
  if (!support_to_range(port, 0, UINT16_MAX, &number)) return false;
  if (address->any.sa_family == AF_INET) address->ipv4.sin_port = htons((uint16_t)number);
  if (address->any.sa_family == AF_INET6) address->ipv6.sin6_port = htons((uint16_t)number);
  return address->any.sa_family != AF_UNIX;
}

bool address_from_port(Oop port, Address *address) {
  memset(address, 0, sizeof *address);
  address->size = sizeof address->ipv4;
  address->any.sa_family = AF_INET;
  return set_port(address, port);
}

bool address_from_host(Oop host, Oop port, Address *address) {
  Bytes bytes;
  if (!support_to_bytes(host, &bytes) || !address_from_port(port, address)) return false;
  if (bytes.size == sizeof address->ipv4.sin_addr) {
    memcpy(&address->ipv4.sin_addr, bytes.data, bytes.size);
    return true;
  }
  if (bytes.size != sizeof address->ipv6.sin6_addr) return false;
  address->size = sizeof address->ipv6;
  address->any.sa_family = AF_INET6;
  memcpy(&address->ipv6.sin6_addr, bytes.data, bytes.size);
  return set_port(address, port);
}

static int family_of(const Address *address) {
  return address->size == 0 ? AF_UNSPEC : address->any.sa_family;
}

Oop address_new_host(Vm *vm, const Address *address) {
  if (family_of(address) == AF_INET6) {
    return support_new_byte_array(vm, &address->ipv6.sin6_addr, sizeof address->ipv6.sin6_addr);
  }
  return support_new_byte_array(vm, family_of(address) == AF_INET ? &address->ipv4.sin_addr : NULL,
                                sizeof address->ipv4.sin_addr);
}

uint16_t address_port(const Address *address) {
  if (family_of(address) == AF_INET) return ntohs(address->ipv4.sin_port);
  return family_of(address) == AF_INET6 ? ntohs(address->ipv6.sin6_port) : 0;
}

// ---- Endpoints ----

bool address_from_endpoint(const Vm *vm, Oop endpoint, Address *address) {
  Bytes bytes;
  EndpointHeader header;
  if (!support_to_bytes(endpoint, &bytes) || bytes.size <= sizeof header) return false;
  memcpy(&header, bytes.data, sizeof header);
  if (header.session_id != vm->session_id || header.size != bytes.size - sizeof header ||
      header.size > ADDRESS_CAPACITY) {
    return false;
  }
  memset(address, 0, sizeof *address);
  address->size = header.size;
  memcpy(&address->local, bytes.data + sizeof header, header.size);
  return true;
}

Oop address_endpoint_size(const Address *address) {
  return small_integer_from(address->size == 0 ? -1
                                               : (int64_t)(sizeof(EndpointHeader) + address->size));
}

Oop address_fill_endpoint(Vm *vm, const Address *address, Oop endpoint) {
  Bytes bytes;
  EndpointHeader header = {vm->session_id, address->size};
  if (address->size == 0 || !support_to_bytes(endpoint, &bytes) ||
      bytes.size < sizeof header + address->size) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, endpoint, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  memcpy(bytes.data, &header, sizeof header);
  memcpy(bytes.data + sizeof header, &address->local, address->size);
  return endpoint;
}

PRIMITIVE(get_endpoint_port) {
  Address address;
  if (!address_from_endpoint(vm, args[0], &address)) return primitive_fail(ERROR_BAD_RECEIVER);
  return small_integer_from(address_port(&address));
}

PRIMITIVE(set_endpoint_port) {
  Address address;
  if (!address_from_endpoint(vm, args[0], &address)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!set_port(&address, args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  return address_fill_endpoint(vm, &address, args[0]);
}

NAMED_PRIMITIVES("SocketPlugin", {"primitiveSocketAddressGetPort", get_endpoint_port, 0, 0},
                 {"primitiveSocketAddressSetPort", set_endpoint_port, 1, 1})
