// What a producer and the collector say over their Unix stream socket. Events never cross it.
#pragma once

#include <sys/types.h>
#include <sys/un.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"
#include "base/status.h"
#include "generated/protocol.h"

namespace halprof {

// schemas/protocol.fbs describes the fields and the kinds.
struct Message : MessageFields {
  explicit Message(MessageKind kind = {}, uint64_t value = 0)
      : MessageFields{kMessageMagic, kProtocolVersion, kind, 0, value} {}

  void SetStatus(const Status& status);
  Status status() const;
};
static_assert(sizeof(Message) == 512);

// Never blocks or raises SIGPIPE. False if the message was not sent.
bool SendMessage(int socket, const Message& message, std::initializer_list<int> fds = {});

// Assembles one socket's messages without blocking.
class MessageReader {
 public:
  enum class Result { kMessage, kNothing, kClosed, kNonsense };

  Result Read(int socket, Message* message, std::vector<Descriptor>* fds);
  // Whether the kernel dropped a descriptor that was sent, as it does when we have too many.
  bool lost_descriptors() const { return lost_descriptors_; }

 private:
  Message partial_;
  size_t filled_ = 0;
  std::vector<Descriptor> fds_;
  bool lost_descriptors_ = false;
};

Status SocketAddress(const std::string& path, sockaddr_un* address);

// Connects without blocking, to a socket of our own user or root. kUnavailable means that no
// recorder is there.
Status DialSocket(const std::string& path, Descriptor* socket);

// False unless the peer runs as our own user or root.
bool TrustPeer(int socket, pid_t* pid);

}  // namespace halprof
