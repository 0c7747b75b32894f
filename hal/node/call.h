// Lets JavaScript call ordinary C++ functions: ToJs makes a JavaScript function of a C++ one, and
// the parameter and result types choose the conversions.
//
//   integers, enums, double   number            std::string     string
//   pointers, BigInt          bigint            Bytes           Uint8Array
//   std::vector               array             std::optional   the value, or undefined
//
// A Status that a function returns is thrown unless it is a success. One inside an object or array
// becomes a HalprofError or undefined. A `Call*` parameter takes no argument. Other types add their
// own FromJs and ToJs. The callers are src/record/native/addon.ts and src/integrations/hip/.
//
// Every napi_status goes through Call::Check. A function does not run unless all its arguments
// converted. Nothing here aborts, because any call can fail while a worker is being terminated.
#pragma once

#include <node_api.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/status.h"

namespace halprof {

class Call;

// A property of an object that is being made. It borrows its value until the end of the statement.
struct Property {
  template <typename T>
  Property(const char* name, const T& value)
      : name(name), make([&value](Call& call) { return ToJs(call, value); }) {}

  const char* name;
  std::function<napi_value(Call&)> make;
};

// One entry from Node into the addon, on a JavaScript thread. A null napi_value is undefined.
class Call {
 public:
  explicit Call(napi_env env) : env(env) {}
  Call(napi_env env, napi_callback_info info);

  const napi_env env;
  napi_value self = nullptr;
  void* data = nullptr;  // What the JavaScript function was made with.

  napi_value NextArgument() { return next_ < kMaxArguments ? arguments_[next_++] : nullptr; }

  // These return whether the status is a success. The call's first failure is thrown.
  bool Check(napi_status status) { return status == napi_ok || ThrowLastError(); }
  bool Check(const Status& status);
  bool failed() const { return failed_; }

  // Calls a Node-API function that has its result last. Gives a zero value if it fails.
  template <typename T = napi_value, typename Function, typename... Arguments>
  T Get(Function function, Arguments... arguments) {
    T result = {};
    return Check(function(env, arguments..., &result)) ? result : T{};
  }

  // Leaves out the properties that are undefined.
  napi_value Object(std::initializer_list<Property> properties);

 private:
  static constexpr size_t kMaxArguments = 7;

  bool ThrowLastError();

  napi_value arguments_[kMaxArguments] = {};
  size_t next_ = 0;
  bool failed_ = false;
};

// `factory(code, message)` makes the HalprofErrors of this JavaScript thread from now on.
void SetErrorFactory(Call* call, napi_value factory);

// A 64-bit word that a JavaScript number could not hold.
struct BigInt {
  uint64_t word;
};

// As an argument, it points into the caller's array, which may be over a SharedArrayBuffer.
struct Bytes {
  uint8_t* data;
  size_t size;
};

// Copies `contents` into a new Buffer.
napi_value NewBuffer(Call& call, std::string_view contents);

// ---- From JavaScript

void FromJs(Call& call, napi_value value, std::string* out);
void FromJs(Call& call, napi_value value, Bytes* out);
void FromJs(Call& call, napi_value value, BigInt* out);
void FromJs(Call& call, napi_value value, std::vector<int>* out);

template <typename T>
void FromJs(Call& call, napi_value value, T* out) {
  if constexpr (std::is_same_v<T, napi_value>) {
    *out = value;
  } else if constexpr (std::is_pointer_v<T>) {
    BigInt address = {};
    FromJs(call, value, &address);
    *out = reinterpret_cast<T>(address.word);
  } else if constexpr (std::is_same_v<T, bool>) {
    *out = call.Get<bool>(napi_get_value_bool, value);
  } else if constexpr (std::is_same_v<T, double>) {
    *out = call.Get<double>(napi_get_value_double, value);
  } else {
    *out = static_cast<T>(call.Get<int64_t>(napi_get_value_int64, value));
  }
}

// Fills one parameter of a function. Overloads supply those that are not JavaScript arguments.
template <typename T>
void ReadParameter(Call& call, T* out) {
  FromJs(call, call.NextArgument(), out);
}
inline void ReadParameter(Call& call, Call** out) { *out = &call; }

// ---- To JavaScript

napi_value ToJs(Call& call, const Status& status);

template <typename T>
napi_value ToJs(Call& call, const T& value) {
  if constexpr (std::is_same_v<T, napi_value>) {
    return value;
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    const std::string_view text = value;
    return call.Get(napi_create_string_utf8, text.data(), text.size());
  } else if constexpr (std::is_same_v<T, BigInt>) {
    return call.Get(napi_create_bigint_uint64, value.word);
  } else if constexpr (std::is_pointer_v<T>) {
    return ToJs(call, BigInt{reinterpret_cast<uintptr_t>(value)});
  } else if constexpr (std::is_same_v<T, bool>) {
    return call.Get(napi_get_boolean, value);
  } else {
    return call.Get(napi_create_double, static_cast<double>(value));
  }
}

template <typename T>
napi_value ToJs(Call& call, const std::optional<T>& value) {
  return value ? ToJs(call, *value) : nullptr;
}

template <typename T>
napi_value ToJs(Call& call, const std::vector<T>& items) {
  const napi_value array = call.Get(napi_create_array);
  for (uint32_t i = 0; i < items.size(); ++i) {
    call.Check(napi_set_element(call.env, array, i, ToJs(call, items[i])));
  }
  return array;
}

// The callback of a JavaScript function whose `data` is a C++ function of this signature.
template <typename Result, typename... Parameters>
napi_value Invoke(napi_env env, napi_callback_info info) {
  Call call(env, info);
  std::tuple<std::decay_t<Parameters>...> values;
  std::apply([&](auto&... value) { (ReadParameter(call, &value), ...); }, values);
  if (call.failed()) return nullptr;
  const auto function = reinterpret_cast<Result (*)(Parameters...)>(call.data);
  if constexpr (std::is_void_v<Result>) {
    std::apply(function, values);
  } else if constexpr (std::is_same_v<Result, Status>) {
    call.Check(std::apply(function, values));
  } else if (const Result result = std::apply(function, values); !call.failed()) {
    return ToJs(call, result);
  }
  return nullptr;
}

template <typename Result, typename... Parameters>
napi_value ToJs(Call& call, Result (*const& function)(Parameters...)) {
  const napi_callback invoke = Invoke<Result, Parameters...>;
  return call.Get(napi_create_function, "", NAPI_AUTO_LENGTH, invoke,
                  reinterpret_cast<void*>(function));
}

}  // namespace halprof
