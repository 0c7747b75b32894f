// Decodes a few tokens with the layers of a toy network: normalise, project, activate, add.
#include <vector>

#include "hip_device.h"
#include "hip_program.h"

constexpr unsigned kWidth = 1024, kHidden = 4096, kBatch = 8, kLayers = 4, kTokens = 25;
constexpr unsigned kBlock = 256;

// Every thread of the block gets the sum of `value` over the block.
DEVICE static float block_sum(float value) {
  SHARED float partial[kBlock];
  partial[thread_index()] = value;
  for (unsigned stride = kBlock / 2; stride; stride /= 2) {
    sync_block();
    if (thread_index() < stride) partial[thread_index()] += partial[thread_index() + stride];
  }
  sync_block();
  return partial[0];
}

// One block for each row.
template <typename T>
KERNEL void rms_norm(T* out, const float* in, unsigned width) {
  const unsigned row = block_index() * width;
  float squares = 0;
  for (unsigned i = thread_index(); i < width; i += kBlock) squares += in[row + i] * in[row + i];
  const float scale = __builtin_amdgcn_rsqf(block_sum(squares) / width + 1e-6f);
  for (unsigned i = thread_index(); i < width; i += kBlock) out[row + i] = in[row + i] * scale;
}

// One block for each element of the result.
template <typename T, unsigned kInputs, unsigned kOutputs>
KERNEL void project(T* out, const T* in, const T* weights) {
  const T* x = in + block_index() / kOutputs * kInputs;
  const T* w = weights + block_index() % kOutputs * kInputs;
  float sum = 0;
  for (unsigned i = thread_index(); i < kInputs; i += kBlock) sum += float(x[i]) * float(w[i]);
  sum = block_sum(sum);
  if (thread_index() == 0) out[block_index()] = sum;
}

template <typename T>
KERNEL void relu(T* x) {
  if (x[global_index()] < T(0)) x[global_index()] = T(0);
}

template <typename T>
KERNEL void add_residual(float* state, const T* update) {
  state[global_index()] += float(update[global_index()]);
}

int main() {
  using Half = _Float16;
  float* state = AllocateDevice<float>(kBatch * kWidth);
  float* history = AllocateDevice<float>(kTokens * kBatch * kWidth);
  Half* narrow = AllocateDevice<Half>(kBatch * kWidth);
  Half* wide = AllocateDevice<Half>(kBatch * kHidden);
  Half* weights = AllocateDevice<Half>(kWidth * kHidden);
  HIP_CHECK(hipMemset(weights, 0x11, kWidth * kHidden * sizeof(Half)));  // About 0.0006 each.

  std::vector<float> row(kBatch * kWidth, 1.0f);
  const size_t row_bytes = row.size() * sizeof(float);
  HIP_CHECK(hipMemcpy(state, row.data(), row_bytes, hipMemcpyHostToDevice));
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  for (unsigned token = 0; token < kTokens; ++token) {
    for (unsigned layer = 0; layer < kLayers; ++layer) {
      rms_norm<<<kBatch, kBlock, 0, stream>>>(narrow, state, kWidth);
      project<Half, kWidth, kHidden>
          <<<kBatch * kHidden, kBlock, 0, stream>>>(wide, narrow, weights);
      relu<<<kBatch * kHidden / kBlock, kBlock, 0, stream>>>(wide);
      project<Half, kHidden, kWidth><<<kBatch * kWidth, kBlock, 0, stream>>>(narrow, wide, weights);
      add_residual<<<kBatch * kWidth / kBlock, kBlock, 0, stream>>>(state, narrow);
    }
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipMemcpyAsync(history + token * row.size(), state, row_bytes,
                             hipMemcpyDeviceToDevice, stream));
  }
  HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipMemcpy(row.data(), state, row_bytes, hipMemcpyDeviceToHost));
  printf("Decoded %u tokens through %u layers\n", kTokens, kLayers);
}
