#pragma once

#include <cstddef>
#include <cstdint>

#include "base/atomic.h"
#include "base/rare.h"

namespace halprof::hsa {

// The top `bits` bits of a multiplicative hash. Handles are aligned addresses.
inline size_t HashHandle(uint64_t handle, int bits) {
  return static_cast<size_t>(handle * 0x9E3779B97F4A7C15 >> (64 - bits));
}

// Maps handles to objects. Find takes no lock, as it runs on every write-index and signal call.
// Nodes are reused but never freed, so a reader cannot be left on a dead one. The owner keeps
// writers apart.
template <typename T>
class HandleMap {
 public:
  T* Find(uint64_t handle) const {
    const Node* node = FindNode(handle, handle);
    return node ? LoadRelaxed(node->value) : nullptr;
  }

  void Insert(uint64_t handle, T* value) {
    Node* node = FindNode(handle, kFree);
    if (!node) {
      Node& head = heads_[HashHandle(handle, kBits)];
      node = new Node{kFree, nullptr, head.next};
      StoreRelease(head.next, node);
    }
    StoreRelaxed(node->value, value);
    StoreRelease(node->key, handle);
  }

  void Erase(uint64_t handle) {
    if (Node* node = FindNode(handle, handle)) StoreRelease(node->key, kFree);
  }

 private:
  static constexpr int kBits = 8;
  static constexpr uint64_t kFree = ~uint64_t{0};

  struct Node {
    uint64_t key = kFree;
    T* value = nullptr;
    Node* next = nullptr;
  };

  // The node with `key` in the chain where `handle` belongs.
  Node* FindNode(uint64_t handle, uint64_t key) const {
    Node* node = &heads_[HashHandle(handle, kBits)];
    while (node && RARE(LoadAcquire(node->key) != key)) node = LoadAcquire(node->next);
    return node;
  }

  // Each chain's first node is here, which saves a launch two cache lines (test/bench/hip.js).
  mutable Node heads_[1 << kBits];
};

}  // namespace halprof::hsa
