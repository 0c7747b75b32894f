#include "protocol/message.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace halprof {
namespace {

constexpr size_t kMaxFds = 2;

struct alignas(cmsghdr) FdBuffer {
  char bytes[CMSG_SPACE(kMaxFds * sizeof(int))];
};

void TakeFds(msghdr& header, std::vector<Descriptor>* fds) {
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS) continue;
    for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= part->cmsg_len; at += sizeof(int)) {
      int fd;
      std::memcpy(&fd, CMSG_DATA(part) + at, sizeof fd);
      fds->emplace_back(fd);
    }
  }
}

}  // namespace

void Message::SetStatus(const Status& status) {
  type = static_cast<uint32_t>(status.code);
  status.message.copy(text, sizeof text);
}

Status Message::status() const {
  return {static_cast<StatusCode>(type), std::string(text, strnlen(text, sizeof text))};
}

bool SendMessage(int socket, const Message& message, std::initializer_list<int> fds) {
  iovec data = {const_cast<Message*>(&message), sizeof message};
  FdBuffer buffer = {};
  msghdr header = {};
  header.msg_iov = &data;
  header.msg_iovlen = 1;
  if (const size_t bytes = fds.size() * sizeof(int)) {
    header.msg_control = buffer.bytes;
    header.msg_controllen = CMSG_SPACE(bytes);
    cmsghdr* part = CMSG_FIRSTHDR(&header);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(bytes);
    std::memcpy(CMSG_DATA(part), fds.begin(), bytes);
  }
  // Linux queues a message this small whole or not at all.
  return sendmsg(socket, &header, MSG_DONTWAIT | MSG_NOSIGNAL) == sizeof message;
}

MessageReader::Result MessageReader::Read(int socket, Message* message,
                                          std::vector<Descriptor>* fds) {
  while (filled_ < sizeof partial_) {
    iovec data = {reinterpret_cast<char*>(&partial_) + filled_, sizeof partial_ - filled_};
    FdBuffer buffer;
    msghdr header = {};
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = buffer.bytes;
    header.msg_controllen = sizeof buffer.bytes;
    const ssize_t count = recvmsg(socket, &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    // ECONNRESET only says that the peer left messages unread; its own may still be waiting.
    if (count < 0 && (errno == EINTR || errno == ECONNRESET)) continue;
    if (count < 0 && errno == EAGAIN) return Result::kNothing;
    if (count <= 0) return filled_ ? Result::kNonsense : Result::kClosed;
    const size_t before = fds_.size();
    TakeFds(header, &fds_);
    if (header.msg_flags & MSG_CTRUNC && fds_.size() - before < kMaxFds) lost_descriptors_ = true;
    filled_ += static_cast<size_t>(count);
    if (partial_.magic != kMessageMagic || fds_.size() > kMaxFds) return Result::kNonsense;
  }
  *message = partial_;
  *fds = std::exchange(fds_, {});
  filled_ = 0;
  return Result::kMessage;
}

Status SocketAddress(const std::string& path, sockaddr_un* address) {
  *address = {};
  address->sun_family = AF_UNIX;
  if (path.empty() || path.size() >= sizeof address->sun_path) {
    return {StatusCode::kInvalidArgument,
            "socket path '" + path + "' has " + std::to_string(path.size()) +
                " bytes; Linux allows 1 to " + std::to_string(sizeof address->sun_path - 1)};
  }
  path.copy(address->sun_path, path.size());
  return {};
}

Status DialSocket(const std::string& path, Descriptor* out) {
  sockaddr_un address;
  if (Status status = SocketAddress(path, &address); !status.ok()) return status;
  Descriptor fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!fd || connect(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    const int error = errno;
    Status status = ErrnoStatus("connecting to a recorder at " + path, error);
    if (error == EAGAIN) status.code = StatusCode::kResourceExhausted;  // Its queue is full.
    if (status.code == StatusCode::kNotFound) status.code = StatusCode::kUnavailable;
    return status;
  }
  pid_t pid;
  if (!TrustPeer(fd.get(), &pid)) {
    return {StatusCode::kPermissionDenied, "the recorder at " + path + " is another user's"};
  }
  *out = std::move(fd);
  return {};
}

bool TrustPeer(int socket, pid_t* pid) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return false;
  *pid = peer.pid;
  return peer.uid == geteuid() || peer.uid == 0;
}

}  // namespace halprof
