#include "hsa/loader.h"

#include <cstring>

#include "hsa/api_table.h"

namespace halprof::hsa {
namespace {

// The functions are all null if the runtime lacks the extension.
LoaderTable GetLoaderTable() {
  LoaderTable table = {};
  if (const auto get = Real<GetExtensionTable>()) get(kLoaderExtension, 1, sizeof table, &table);
  return table;
}

// The end of a kernel descriptor, as LLVM's AMDGPU usage guide gives it.
struct KernelDescriptor {
  uint8_t unused[44];
  uint32_t resources3, resources1, resources2;
  uint16_t properties;
};
constexpr uint16_t kWave32Property = 1 << 10;

}  // namespace

std::vector<LoadedCodeObject> ListCodeObjects(Handle executable) {
  const LoaderTable loader = GetLoaderTable();
  std::vector<LoadedCodeObject> objects;
  const auto add = [](Handle, Handle handle, void* list) {
    static_cast<std::vector<LoadedCodeObject>*>(list)->push_back({handle, 0, 0, 0, {}});
    return kSuccess;
  };
  if (executable && loader.iterate_code_objects) {
    loader.iterate_code_objects(executable, add, &objects);
  }
  for (LoadedCodeObject& object : objects) {
    uint32_t length = 0;
    loader.code_object_info(object.handle, kCodeObjectAgent, &object.agent);
    loader.code_object_info(object.handle, kCodeObjectDelta, &object.delta);
    loader.code_object_info(object.handle, kCodeObjectLoadBytes, &object.bytes);
    loader.code_object_info(object.handle, kCodeObjectUriLength, &length);
    object.uri.resize(length);
    if (length) loader.code_object_info(object.handle, kCodeObjectUri, object.uri.data());
  }
  return objects;
}

void DescribeRegisters(uint64_t kernel_object, const std::string& gfx_target,
                       FunctionRecord* record) {
  const auto is = [&](const char* prefix) { return gfx_target.rfind(prefix, 0) == 0; };
  const bool gfx9 = is("gfx9");
  if (!gfx9 && !is("gfx10") && !is("gfx11") && !is("gfx120")) return;
  const auto find_copy = GetLoaderTable().query_host_address;
  const void* copy = nullptr;
  if (!find_copy || find_copy(reinterpret_cast<void*>(kernel_object), &copy) != kSuccess) return;
  KernelDescriptor descriptor;
  std::memcpy(&descriptor, copy, sizeof descriptor);
  // These GPUs keep the matrix units' accumulators in the same file as the vector registers.
  const bool unified = is("gfx90a") || is("gfx94") || is("gfx95");
  const bool wave32 = !gfx9 && (descriptor.properties & kWave32Property);
  const uint32_t vectors = ((descriptor.resources1 & 0x3F) + 1) * (unified || wave32 ? 8 : 4);
  const uint32_t first_accumulator = unified ? ((descriptor.resources3 & 0x3F) + 1) * 4 : vectors;
  record->wave_size = wave32 ? 32 : 64;
  record->vector_registers = static_cast<uint16_t>(vectors);
  record->accumulator_registers =
      static_cast<uint16_t>(vectors - std::min(vectors, first_accumulator));
  // From gfx10 on, every wave has all the scalar registers.
  if (gfx9) record->scalar_registers = ((descriptor.resources1 >> 6 & 0xF) + 1) * 8;
}

}  // namespace halprof::hsa
