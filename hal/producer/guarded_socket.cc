#include "producer/guarded_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

namespace halprof {
namespace {

// Under the usual limit of 1024.
constexpr int kFirstDescriptor = 900;

// Linux lowers this to its limit. More room means more rings announced while the recorder stalls.
constexpr int kSendBufferBytes = 512 << 10;

}  // namespace

GuardedSocket::GuardedSocket(Descriptor socket)
    : socket_(fcntl(socket.get(), F_DUPFD_CLOEXEC, kFirstDescriptor)) {
  if (!socket_) socket_ = std::move(socket);
  setsockopt(socket_.get(), SOL_SOCKET, SO_SNDBUF, &kSendBufferBytes, sizeof kSendBufferBytes);
  struct stat file = {};
  fstat(socket_.get(), &file);
  device_ = file.st_dev;
  inode_ = file.st_ino;
}

int GuardedSocket::get() const {
  struct stat file;
  const bool ours = socket_ && fstat(socket_.get(), &file) == 0 && file.st_dev == device_ &&
                    file.st_ino == inode_;
  return ours ? socket_.get() : -1;
}

void GuardedSocket::Close() {
  if (get() < 0) socket_.release();
  socket_ = Descriptor();
}

}  // namespace halprof
