// Runs FlatBuffers' own verifier over every chunk of the .halprof on standard input. Prints how
// many it accepted, or else where the first bad one starts.
#include <cstdio>
#include <cstring>
#include <vector>

#include "chunk_generated.h"

int main() {
  constexpr size_t kPrefixBytes = 16;  // A file header is as long.
  std::vector<uint64_t> aligned(kPrefixBytes / 8);
  size_t offset = 0;
  size_t accepted = 0;
  while (size_t got = fread(aligned.data(), 1, kPrefixBytes, stdin)) {
    size_t length = kPrefixBytes;
    bool sound = got == kPrefixBytes;
    if (sound && memcmp(aligned.data(), "\x89HALPROF", 8) != 0) {
      length = flatbuffers::GetSizePrefixedBufferLength(reinterpret_cast<uint8_t*>(aligned.data()));
      sound = length % 8 == 0 && length > kPrefixBytes && length <= (256u << 20);
      if (sound) {
        aligned.resize(length / 8);
        auto* bytes = reinterpret_cast<uint8_t*>(aligned.data());
        const size_t rest = length - kPrefixBytes;
        flatbuffers::Verifier verifier(bytes, length);
        sound = fread(bytes + kPrefixBytes, 1, rest, stdin) == rest &&
                halprof::VerifySizePrefixedChunkBuffer(verifier);
        // The verifier does not know of `force_align`.
        const auto* payload = sound ? halprof::GetSizePrefixedChunk(bytes)->payload() : nullptr;
        sound = payload && (payload->data() - bytes) % 8 == 0;
      }
      accepted++;
    }
    if (!sound) {
      fprintf(stderr, "the verifier rejects the chunk at byte %zu\n", offset);
      return 1;
    }
    offset += length;
  }
  printf("%zu\n", accepted);
}
