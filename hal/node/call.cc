#include "node/call.h"

namespace halprof {

napi_value Values::Number(double value) const {
  napi_value result = nullptr;
  napi_create_double(env_, value, &result);
  return result;
}

napi_value Values::Boolean(bool value) const {
  napi_value result = nullptr;
  napi_get_boolean(env_, value, &result);
  return result;
}

napi_value Values::String(std::string_view value) const {
  napi_value result = nullptr;
  napi_create_string_utf8(env_, value.data(), value.size(), &result);
  return result;
}

napi_value Values::Buffer(size_t bytes, uint8_t** data) const {
  napi_value result = nullptr;
  *data = nullptr;
  napi_create_buffer(env_, bytes, reinterpret_cast<void**>(data), &result);
  return result;
}

napi_value Values::Buffer(std::string_view contents) const {
  uint8_t* data;
  napi_value result = Buffer(contents.size(), &data);
  if (data) contents.copy(reinterpret_cast<char*>(data), contents.size());
  return result;
}

napi_value Values::Array(const std::vector<napi_value>& items) const {
  napi_value result = nullptr;
  napi_create_array(env_, &result);
  for (uint32_t i = 0; i < items.size(); ++i) napi_set_element(env_, result, i, items[i]);
  return result;
}

napi_value Values::Function(napi_callback body) const {
  napi_value result = nullptr;
  napi_create_function(env_, nullptr, 0, body, nullptr, &result);
  return result;
}

napi_value Values::Object(
    std::initializer_list<std::pair<const char*, napi_value>> properties) const {
  napi_value result = nullptr;
  napi_create_object(env_, &result);
  for (const auto& [name, value] : properties) {
    if (value) napi_set_named_property(env_, result, name, value);
  }
  return result;
}

napi_value Values::Error(const Status& status) const {
  napi_value result = nullptr, factory = nullptr;
  napi_get_undefined(env_, &result);
  if (status.ok()) return result;
  void* reference = nullptr;
  napi_get_instance_data(env_, &reference);
  napi_get_reference_value(env_, static_cast<napi_ref>(reference), &factory);
  const napi_value arguments[] = {Number(static_cast<double>(status.code)), String(status.message)};
  napi_call_function(env_, result, factory, 2, arguments, &result);
  return result;
}

napi_value Values::Check(const Status& status) const {
  if (!status.ok()) napi_throw(env_, Error(status));
  return nullptr;
}

void Values::SetErrorFactory(napi_value factory) const {
  napi_ref reference = nullptr;
  napi_create_reference(env_, factory, 1, &reference);
  const auto release = [](napi_env env, void* data, void*) {
    napi_delete_reference(env, static_cast<napi_ref>(data));
  };
  napi_set_instance_data(env_, reference, release, nullptr);
}

Call::Call(napi_env env, napi_callback_info info) : Values(env) {
  size_t count = kMaxArguments;
  napi_get_cb_info(env, info, &count, arguments_, &self_, nullptr);
}

double Call::NumberAt(size_t index) const {
  double value = 0;
  napi_get_value_double(env(), arguments_[index], &value);
  return value;
}

bool Call::BooleanAt(size_t index) const {
  bool value = false;
  napi_get_value_bool(env(), arguments_[index], &value);
  return value;
}

std::string Call::StringAt(size_t index) const {
  size_t length = 0;
  napi_get_value_string_utf8(env(), arguments_[index], nullptr, 0, &length);
  std::string value(length, 0);
  napi_get_value_string_utf8(env(), arguments_[index], value.data(), length + 1, nullptr);
  return value;
}

std::pair<uint8_t*, size_t> Call::BytesAt(size_t index) const {
  void* data = nullptr;
  size_t length = 0;
  napi_get_typedarray_info(env(), arguments_[index], nullptr, &length, &data, nullptr, nullptr);
  return {static_cast<uint8_t*>(data), length};
}

}  // namespace halprof
