// The two forms in which the image holds a network address.
//
// A host is 4 or 16 bytes in network order, and goes with a port number. An endpoint is opaque: the
// system's own structure behind a header, good for this run only.
#ifndef VM_PLUGINS_SOCKETS_ADDRESS_H_
#define VM_PLUGINS_SOCKETS_ADDRESS_H_

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "vm/primitives/support.h"

// A size of 0 means none.
typedef struct Address {
  socklen_t size;
  union {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    struct sockaddr_un local;
  };
} Address;

#define ADDRESS_CAPACITY ((socklen_t)sizeof(struct sockaddr_un))

// The image numbers families from 0: unspecified, local, IPv4, IPv6.
bool address_to_family(Oop oop, int *family);
Oop address_family_number(int family);

bool address_from_host(Oop host, Oop port, Address *address);
// Every interface of an IPv4 socket.
bool address_from_port(Oop port, Address *address);
// Four zeros for an address that has no host; 0 for lack of memory.
Oop address_new_host(Vm *vm, const Address *address);
uint16_t address_port(const Address *address);

bool address_from_endpoint(const Vm *vm, Oop endpoint, Address *address);
// -1 if there is none.
Oop address_endpoint_size(const Address *address);
// Fills an object that the image has made of that size. Answers it, or a failure.
Oop address_fill_endpoint(Vm *vm, const Address *address, Oop endpoint);

#endif  // VM_PLUGINS_SOCKETS_ADDRESS_H_
