// halprof.h: the connection, the session and metadata.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/clock.h"
#include "include/halprof.h"
#include "producer/connection.h"
#include "producer/last_error.h"
#include "producer/registry.h"
#include "producer/sized.h"
#include "protocol/log_entry.h"

namespace halprof {
namespace {

__thread char g_last_error[512];

halprof_status_t Invalid(const std::string& message) {
  return SetLastError({StatusCode::kInvalidArgument, message});
}

halprof_status_t Ask(Request request, uint32_t timeout_ms) {
  return SetLastError(Connection::Get().Ask(request, timeout_ms * kMillisecondNs));
}

}  // namespace

halprof_status_t SetLastError(const Status& status) {
  if (!status.ok()) snprintf(g_last_error, sizeof g_last_error, "%s", status.message.c_str());
  return static_cast<halprof_status_t>(status.code);
}

halprof_status_t ReportBadStruct(const char* function, const void* given) {
  if (!given) return Invalid(std::string(function) + ": the struct is NULL");
  return Invalid(std::string(function) + ": the struct's `size` is " +
                 std::to_string(*static_cast<const uint32_t*>(given)) +
                 "; set it to the struct's sizeof");
}

void DropBadEvent(ChunkType type, const char* function, const void* given) {
  ReportBadStruct(function, given);
  NoteMishap(kUnsizedEvent);
  CountDropped(type);
}

}  // namespace halprof

using namespace halprof;

uint32_t halprof_api_version(void) { return HALPROF_API_VERSION; }

const char* halprof_last_error(void) { return g_last_error; }

int64_t halprof_now_ns(void) { return NowNs(); }

halprof_status_t halprof_connect(const char* path) {
  return SetLastError(Connection::Get().Connect(path ? path : ""));
}

halprof_status_t halprof_begin(uint32_t timeout_ms) { return Ask(Request::kBegin, timeout_ms); }

halprof_status_t halprof_flush(uint32_t timeout_ms) { return Ask(Request::kFlush, timeout_ms); }

halprof_status_t halprof_end(uint32_t timeout_ms) { return Ask(Request::kEnd, timeout_ms); }

halprof_status_t halprof_dump(uint32_t timeout_ms) { return Ask(Request::kDump, timeout_ms); }

halprof_status_t halprof_register_device(const halprof_device_info_t* given,
                                         halprof_device_t* device) {
  SizedStruct info(given);
  if (!info.Accept()) return ReportBadStruct(__func__, given);
  if (!info->name || !device) return Invalid("halprof_register_device: `name` or `device` is NULL");
  DeviceRecord record;
  std::memcpy(record.uuid, info->uuid, sizeof record.uuid);
  record.tick_frequency_hz = info->tick_frequency_hz;
  const char* pci_address = info->pci_address ? info->pci_address : "";
  *device = Connection::Get().AddDevice(record, info->name, pci_address, "") + 1;
  return HALPROF_OK;
}

halprof_status_t halprof_register_executable(const char* name, const char* const* function_names,
                                             uint32_t count, halprof_function_t* functions) {
  for (uint32_t i = 0; i < count; ++i) {
    if (!function_names || !functions || !function_names[i]) {
      return Invalid("halprof_register_executable: function " + std::to_string(i) +
                     " has no name, or `functions` is NULL");
    }
  }
  const uint64_t executable_id = RegisterExecutable(name ? name : "", count);
  for (uint32_t i = 0; i < count; ++i) {
    functions[i] = RegisterFunction(executable_id, i, function_names[i]);
  }
  return HALPROF_OK;
}

halprof_status_t halprof_register_command_buffer(halprof_device_t device,
                                                 const halprof_command_t* commands, uint32_t count,
                                                 uint64_t* id) {
  if (!id || (count && !commands)) {
    return Invalid("halprof_register_command_buffer: `commands` or `id` is NULL");
  }
  if (device && !Connection::Get().HasDevice(device - 1)) {
    return Invalid("halprof_register_command_buffer: device " + std::to_string(device) +
                   " did not come from halprof_register_device");
  }
  CommandBufferRecord buffer;
  buffer.device = device - 1;
  buffer.command_buffer_id = NewObjectId();
  std::string entries = EncodeLogEntry(ChunkType::kCommandBuffers, buffer);
  for (uint32_t i = 0; i < count; ++i) {
    // The array's stride is the size that the program was compiled with.
    SizedStruct command(reinterpret_cast<const halprof_command_t*>(
        reinterpret_cast<const char*>(commands) + size_t{i} * commands->size));
    if (!command.Accept()) return ReportBadStruct(__func__, command.get());
    CommandOperationRecord operation;
    operation.type = static_cast<CommandOperationType>(command->type);
    operation.flags = command->flags;
    operation.command_buffer_id = buffer.command_buffer_id;
    operation.command_index = i;
    operation.executable_id = command->function.executable_id;
    if (operation.executable_id) operation.function_ordinal = command->function.ordinal;
    operation.source_offset = command->source_offset;
    operation.target_offset = command->target_offset;
    operation.length = command->length;
    operation.binding_count = command->binding_count;
    std::copy_n(command->workgroup_count, 3, operation.workgroup_count);
    std::copy_n(command->workgroup_size, 3, operation.workgroup_size);
    entries += EncodeLogEntry(ChunkType::kCommandOperations, operation);
  }
  Connection::Get().Define({buffer.command_buffer_id, kAbsent}, entries);
  *id = buffer.command_buffer_id;
  return HALPROF_OK;
}
