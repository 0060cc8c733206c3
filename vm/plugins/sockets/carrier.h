// Finds the socket that carries a TLS session, so that the session can send on it.
//
// The image moves a session's bytes, and after sending a handshake message it always waits for a
// reply. A TLS 1.3 client's last message has none that it can count on, so the VM must send that
// one itself. The image never says which socket it uses, but a session's first bytes are random:
// its socket is the one that sends them.
#ifndef VM_PLUGINS_SOCKETS_CARRIER_H_
#define VM_PLUGINS_SOCKETS_CARRIER_H_

#include "vm/primitives/support.h"

// Past the end of a hello's 32 random bytes.
enum { CARRIER_OPENING_BYTES = 48 };

// All zero is one that has no socket and seeks none.
typedef struct Carrier {
  uint8_t opening[CARRIER_OPENING_BYTES];
  bool is_found;
  int descriptor;
  struct Carrier *next;
} Carrier;

// `carrier` must stay in place until carrier_forget.
void carrier_seek(Carrier *carrier, Bytes opening);
void carrier_forget(Carrier *carrier);

// Answers how many bytes went: none without a socket. Only for when the peer has answered all that
// the image was given to send, so that nothing is overtaken.
size_t carrier_send(const Carrier *carrier, Bytes data);

// For the sockets to call.
void carrier_note_send(int descriptor, Bytes data);
void carrier_note_close(int descriptor);

#endif  // VM_PLUGINS_SOCKETS_CARRIER_H_
