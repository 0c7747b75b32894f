// Our versions of the runtime's functions that load code objects.
#include <sys/mman.h>
#include <sys/stat.h>

#include <string_view>

#include "base/keep_errno.h"
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

// A library's code object can be 100 MB, so this is a fast hash and not a cryptographic one.
CodeHash HashOf(const void* code, size_t bytes) {
  return {std::hash<std::string_view>()({static_cast<const char*>(code), bytes}), bytes};
}

CodeHash HashOfFile(int file) {
  const KeepErrno keep_errno;
  struct stat status;
  if (fstat(file, &status) != 0) return {};
  void* code = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (code == MAP_FAILED) return {};
  const CodeHash hash = HashOf(code, status.st_size);
  munmap(code, status.st_size);
  return hash;
}

Result ReadFromFile(int file, Handle* reader) {
  const Result result = Real<ReaderFromFile>()(file, reader);
  if (result == kSuccess) g_tool->kernels.AddReader(*reader, HashOfFile(file));
  return result;
}

Result ReadFromMemory(const void* code, size_t bytes, Handle* reader) {
  const Result result = Real<ReaderFromMemory>()(code, bytes, reader);
  if (result == kSuccess) g_tool->kernels.AddReader(*reader, HashOf(code, bytes));
  return result;
}

Result DestroyReader(Handle reader) {
  g_tool->kernels.RemoveReader(reader);
  return Real<ReaderDestroy>()(reader);
}

Result LoadCode(Handle executable, Handle agent, Handle reader, const char* options,
                Handle* loaded) {
  const Result result = Real<LoadCodeObject>()(executable, agent, reader, options, loaded);
  if (result == kSuccess) g_tool->kernels.AddCode(executable, reader);
  return result;
}

Result Freeze(Handle executable, const char* options) {
  const Result result = Real<ExecutableFreeze>()(executable, options);
  NoteCodeLoad();
  if (result != kSuccess) return result;
  g_tool->kernels.Load(executable);
  g_tool->code_objects.Load(executable);
  return result;
}

Result DestroyExecutable(Handle executable) {
  g_tool->kernels.Unload(executable);
  g_tool->code_objects.Unload(executable);
  return Real<ExecutableDestroy>()(executable);
}

}  // namespace

void InstallCodeHooks() {
  Replace<ReaderFromFile>(ReadFromFile);
  Replace<ReaderFromMemory>(ReadFromMemory);
  Replace<ReaderDestroy>(DestroyReader);
  Replace<LoadCodeObject>(LoadCode);
  Replace<ExecutableFreeze>(Freeze);
  Replace<ExecutableDestroy>(DestroyExecutable);
}

}  // namespace halprof::hsa
