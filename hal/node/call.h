// The arguments and results of one Node-API call. Only src/record/native/ calls the addon, and it
// has checked the types. Calls can fail while a worker is being terminated; nothing here minds
// that.
#pragma once

#include <node_api.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"

namespace halprof {

// Makes JavaScript values.
class Values {
 public:
  explicit Values(napi_env env) : env_(env) {}

  napi_env env() const { return env_; }

  napi_value Number(double value) const;
  napi_value Boolean(bool value) const;
  napi_value String(std::string_view value) const;
  // Uninitialised.
  napi_value Buffer(size_t bytes, uint8_t** data) const;
  napi_value Buffer(std::string_view contents) const;
  napi_value Array(const std::vector<napi_value>& items) const;
  napi_value Function(napi_callback body) const;
  napi_value Object(std::initializer_list<std::pair<const char*, napi_value>> properties) const;
  // A HalprofError, or undefined for success.
  napi_value Error(const Status& status) const;
  // Throws unless the status is a success. Returns undefined.
  napi_value Check(const Status& status) const;

  // `factory(code, message)` makes this environment's errors.
  void SetErrorFactory(napi_value factory) const;

 private:
  napi_env env_;
};

class Call : public Values {
 public:
  Call(napi_env env, napi_callback_info info);

  napi_value self() const { return self_; }
  napi_value operator[](size_t index) const { return arguments_[index]; }

  double NumberAt(size_t index) const;
  uint32_t Uint32At(size_t index) const { return static_cast<uint32_t>(NumberAt(index)); }
  bool BooleanAt(size_t index) const;
  std::string StringAt(size_t index) const;
  // A Uint8Array, which may be over a SharedArrayBuffer.
  std::pair<uint8_t*, size_t> BytesAt(size_t index) const;

 private:
  static constexpr size_t kMaxArguments = 7;

  napi_value self_ = nullptr;
  napi_value arguments_[kMaxArguments] = {};
};

}  // namespace halprof
