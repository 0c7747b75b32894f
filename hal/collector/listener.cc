#include "collector/listener.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cerrno>

#include "protocol/message.h"

namespace halprof {
namespace {

constexpr rlim_t kDescriptorsKeptFree = 8;

Status RemoveIfStale(const std::string& path) {
  struct stat file;
  if (lstat(path.c_str(), &file) != 0) return {};
  if (!S_ISSOCK(file.st_mode)) {
    return {StatusCode::kAlreadyExists, "cannot listen at " + path + ": it is not a socket"};
  }
  Descriptor probe;
  if (DialSocket(path, &probe).code != StatusCode::kUnavailable) {
    return {StatusCode::kAlreadyExists, "cannot listen at " + path + ": it is in use"};
  }
  unlink(path.c_str());
  return {};
}

}  // namespace

Listener::~Listener() {
  if (!path_.empty()) unlink(path_.c_str());
}

Status Listener::Open(const std::string& path) {
  sockaddr_un address;
  if (Status status = SocketAddress(path, &address); !status.ok()) return status;
  if (Status status = RemoveIfStale(path); !status.ok()) return status;
  socket_ = Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // Linux gives the file the socket's mode, so there is no moment at which others could connect.
  if (!socket_ || fchmod(socket_.get(), 0600) != 0 ||
      bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    return ErrnoStatus("listening at " + path, errno);
  }
  path_ = path;
  if (listen(socket_.get(), SOMAXCONN) != 0) return ErrnoStatus("listening at " + path, errno);
  spare_ = Descriptor(fcntl(socket_.get(), F_DUPFD_CLOEXEC, 0));
  return {};
}

Descriptor Listener::Accept(bool* scarce) {
  const auto accept = [this] {
    return Descriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  };
  if (!spare_) spare_ = Descriptor(fcntl(socket_.get(), F_DUPFD_CLOEXEC, 0));
  Descriptor connection = accept();
  if (!connection && (errno == EMFILE || errno == ENFILE)) {
    *scarce = true;
    spare_ = Descriptor();
    connection = accept();
    if (!connection) spare_ = Descriptor(fcntl(socket_.get(), F_DUPFD_CLOEXEC, 0));
    return connection;
  }
  // Linux gives out the lowest free number, so all below this one are taken.
  rlimit limit;
  *scarce = connection && getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
            static_cast<rlim_t>(connection.get()) + kDescriptorsKeptFree >= limit.rlim_cur;
  return connection;
}

}  // namespace halprof
