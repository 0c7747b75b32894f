// Atomic access to plain words. Shared memory is laid out by generated structs, and by the GPU
// runtime, so its words cannot be std::atomic.
#pragma once

namespace halprof {

template <typename T>
T LoadRelaxed(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_RELAXED);
}

template <typename T>
T LoadAcquire(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

template <typename T>
T LoadSeqCst(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_SEQ_CST);
}

template <typename T, typename U>
void StoreRelaxed(T& word, U value) {
  __atomic_store_n(&word, static_cast<T>(value), __ATOMIC_RELAXED);
}

template <typename T, typename U>
void StoreRelease(T& word, U value) {
  __atomic_store_n(&word, static_cast<T>(value), __ATOMIC_RELEASE);
}

template <typename T, typename U>
void StoreSeqCst(T& word, U value) {
  __atomic_store_n(&word, static_cast<T>(value), __ATOMIC_SEQ_CST);
}

// Returns the value that the word had before the addition.
template <typename T, typename U>
T AddRelaxed(T& word, U value) {
  return __atomic_fetch_add(&word, static_cast<T>(value), __ATOMIC_RELAXED);
}

// Returns the word's value and sets it to 0. A word that is 0 already is only read, so that its
// cache line stays with its writer.
template <typename T>
T TakeRelaxed(T& word) {
  return LoadRelaxed(word) ? __atomic_exchange_n(&word, T{0}, __ATOMIC_RELAXED) : T{0};
}

}  // namespace halprof
