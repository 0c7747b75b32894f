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

namespace halprof {

// Covers messages, the control block, rings and record layouts. It must match exactly.
constexpr uint32_t kProtocolVersion = 2;
constexpr uint32_t kMessageMagic = 0x46525048;  // "HPRF"

enum class MessageKind : uint32_t {
  // To the collector.
  kHello = 1,  // epoch: the last one used. Carries the control block and the log.
  kRing,       // type, value: capacity, epoch. Carries the ring.
  kNudge,      // A ring is filling.
  kHarvested,  // value: that of the kHarvest answered.
  kRequest,    // type: a Request; value: an id for the reply. Needs no kHello before it.
  kLeaving,    // The program sent its records to another recorder.
  // To the producer.
  kHarvest,  // value: a number to answer with.
  kReply,    // type: a StatusCode; value: the request's id; text.
  kRefusal,  // type: a StatusCode; text. The socket closes next.
};

enum class Request : uint32_t { kBegin = 1, kFlush, kEnd, kDump };

// The size, and the fields up to `type`, are the same in every version.
struct Message {
  uint32_t magic = kMessageMagic;
  uint32_t version = kProtocolVersion;
  MessageKind kind = {};
  uint32_t type = 0;
  uint64_t value = 0;
  uint32_t epoch = 0;
  char text[484] = {};

  explicit Message(MessageKind kind = {}, uint64_t value = 0) : kind(kind), value(value) {}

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
