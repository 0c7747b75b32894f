#include "producer/excuse.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "generated/protocol.h"

namespace halprof {

void Excuse::ReadEnvironment() {
  const char* endpoint = getenv(kEndpointVariable);
  const char* folder = getenv(kExcusesVariable);
  if (!endpoint || !folder) return;
  given_endpoint_ = endpoint;
  given_folder_ = folder;
}

Excuse Excuse::ForChild() const {
  Excuse excuse = *this;
  excuse.link_.clear();
  return excuse;
}

void Excuse::Leave(const std::string& endpoint, const Status& failure) {
  // The process's name, then the status number, then the message.
  const std::string text = std::string(program_invocation_short_name).substr(0, 100) + "/" +
                           std::to_string(static_cast<uint32_t>(failure.code)) + "/" +
                           failure.message.substr(0, 400);
  const auto leave_in = [&](const std::string& folder) {
    link_ = folder + "/" + std::to_string(getpid());
    return symlink(text.c_str(), link_.c_str()) == 0 || errno == EEXIST;
  };
  if (endpoint == given_endpoint_ && leave_in(given_folder_)) return;
  if (!leave_in(endpoint + ".excuses")) link_.clear();
}

void Excuse::Withdraw() {
  if (!link_.empty()) rename(link_.c_str(), (link_ + ".over").c_str());
  link_.clear();
}

}  // namespace halprof
