#include "node/call.h"

namespace halprof {

Call::Call(napi_env env, napi_callback_info info) : env(env) {
  size_t count = kMaxArguments;
  Check(napi_get_cb_info(env, info, &count, arguments_, &self, &data));
}

bool Call::ThrowLastError() {
  if (std::exchange(failed_, true)) return false;
  const auto* error = Get<const napi_extended_error_info*>(napi_get_last_error_info);
  const std::string reason = error && error->error_message ? error->error_message : "no reason";
  // This fails only if an exception is pending already, or the thread can no longer run JavaScript.
  Check(napi_throw_error(env, nullptr, ("halprof: Node-API failed: " + reason).c_str()));
  return false;
}

bool Call::Check(const Status& status) {
  if (status.ok()) return true;
  if (!failed_) Check(napi_throw(env, ToJs(*this, status)));
  failed_ = true;
  return false;
}

napi_value Call::Object(std::initializer_list<Property> properties) {
  const napi_value object = Get(napi_create_object);
  for (const Property& property : properties) {
    const napi_value value = property.make(*this);
    if (value) Check(napi_set_named_property(env, object, property.name, value));
  }
  return object;
}

void SetErrorFactory(Call* call, napi_value factory) {
  const auto release = [](napi_env env, void* reference, void*) {
    Call(env).Check(napi_delete_reference(env, static_cast<napi_ref>(reference)));
  };
  if (const auto reference = call->Get<napi_ref>(napi_create_reference, factory, 1)) {
    call->Check(napi_set_instance_data(call->env, reference, release, nullptr));
  }
}

napi_value ToJs(Call& call, const Status& status) {
  const napi_value undefined = call.Get(napi_get_undefined);
  if (status.ok()) return undefined;
  const auto reference = static_cast<napi_ref>(call.Get<void*>(napi_get_instance_data));
  const napi_value factory = call.Get(napi_get_reference_value, reference);
  const napi_value arguments[] = {ToJs(call, status.code), ToJs(call, status.message)};
  return call.failed() ? nullptr : call.Get(napi_call_function, undefined, factory, 2, arguments);
}

napi_value NewBuffer(Call& call, std::string_view contents) {
  return call.Get(napi_create_buffer_copy, contents.size(), contents.data(), nullptr);
}

void FromJs(Call& call, napi_value value, std::string* out) {
  out->resize(call.Get<size_t>(napi_get_value_string_utf8, value, nullptr, 0));
  call.Check(napi_get_value_string_utf8(call.env, value, out->data(), out->size() + 1, nullptr));
}

void FromJs(Call& call, napi_value value, Bytes* out) {
  auto** data = reinterpret_cast<void**>(&out->data);
  call.Check(
      napi_get_typedarray_info(call.env, value, nullptr, &out->size, data, nullptr, nullptr));
}

void FromJs(Call& call, napi_value value, BigInt* out) {
  bool lossless;
  call.Check(napi_get_value_bigint_uint64(call.env, value, &out->word, &lossless));
}

void FromJs(Call& call, napi_value value, std::vector<int>* out) {
  out->resize(call.Get<uint32_t>(napi_get_array_length, value));
  for (uint32_t i = 0; i < out->size(); ++i) {
    FromJs(call, call.Get(napi_get_element, value, i), &(*out)[i]);
  }
}

}  // namespace halprof
