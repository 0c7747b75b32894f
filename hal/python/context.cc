#include "python/context.h"

#include <pthread.h>
#include <sched.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "include/halprof.h"
#include "producer/task_range_source.h"

namespace halprof::python {
namespace {

constexpr char kCapsuleName[] = "halprof.scope";
// A PyThreadState has had its context within the first 32 words in every release.
constexpr size_t kWordsSearched = 64;

Object* g_variable;
// Which word of a PyThreadState is the running context.
size_t g_context_word;
// How many threads are in RunningRange, and whether any more may read. Sequentially consistent.
std::atomic<uint32_t> g_readers;
std::atomic<bool> g_stopped;

Scope* ScopeIn(Object* capsule) {
  return static_cast<Scope*>(PyCapsule_GetPointer(capsule, kCapsuleName));
}

// Stores our scope in `*found` and returns 1 if `member` is it, or is a part of a context's table
// of variables that holds it. CPython's types for those parts are `hamt` and `hamt_*_node`.
int SearchMember(Object* member, void* found) {
  if (TypeOf(member) == &PyCapsule_Type && PyCapsule_GetName(member) == kCapsuleName) {
    *static_cast<Scope**>(found) = ScopeIn(member);
    return 1;
  }
  const TypeFields& type = FieldsOf<TypeFields>(TypeOf(member));
  if (type.flags & kHeapType || std::strncmp(type.name, "hamt", 4) != 0) return 0;
  return type.traverse(member, SearchMember, found);
}

// The calling thread's range. It runs inside a kernel launch, where the thread has usually released
// the GIL, and taking it could deadlock with a lock of the runtime's. Reading without it is safe:
// only this thread can switch or change its running context, the table of variables is immutable,
// and a traversal writes nothing, not even a reference count.
uint64_t RunningRange() {
  Scope* scope = nullptr;
  ++g_readers;
  Object** thread = g_stopped ? nullptr : PyGILState_GetThisThreadState();
  if (Object* context = thread ? thread[g_context_word] : nullptr) {
    FieldsOf<TypeFields>(TypeOf(context)).traverse(context, SearchMember, &scope);
  }
  scope = FirstOpen(scope);
  const uint64_t range_id = scope ? scope->range_id : 0;
  --g_readers;
  return range_id;
}

// Finds `g_context_word` from a `context` that has just been entered, and tries it out.
bool CanRead(Object* context) {
  Object** thread = PyGILState_GetThisThreadState();
  while (g_context_word < kWordsSearched && thread[g_context_word] != context) ++g_context_word;
  if (g_context_word == kWordsSearched) return false;
  Scope* trial = OpenScope(1, nullptr);
  Release(trial);
  return trial && RunningRange() == 1;
}

}  // namespace

void Release(Scope* scope) {
  // A loop, since ranges that are never left can make a chain too long for recursion.
  while (scope && --scope->references == 0) {
    Scope* outer = scope->outer;
    std::free(scope);
    scope = outer;
  }
}

Scope* FirstOpen(Scope* scope) {
  while (scope && !scope->open.load(std::memory_order_relaxed)) scope = scope->outer;
  return scope;
}

bool FollowContexts() {
  // The module may be imported again, by a program that clears sys.modules.
  if (!g_variable) g_variable = PyContextVar_New("halprof", nullptr);
  Object* context = g_variable ? PyContext_New() : nullptr;
  if (!context || PyContext_Enter(context) != 0) return false;
  const bool readable = CanRead(context);
  PyContext_Exit(context);
  Py_DecRef(context);
  if (!readable) return false;
  pthread_atfork(nullptr, nullptr, [] { g_readers = 0; });
  halprof_internal_set_task_range_source(RunningRange);
  return true;
}

Scope* InnermostScope() {
  Object* capsule = nullptr;
  PyContextVar_Get(g_variable, nullptr, &capsule);
  if (!capsule) return nullptr;
  Scope* scope = ScopeIn(capsule);
  Py_DecRef(capsule);
  return FirstOpen(scope);
}

Scope* OpenScope(uint64_t range_id, const void* owner) {
  void* memory = std::malloc(sizeof(Scope));
  if (!memory) return PyErr_NoMemory(), nullptr;
  // One reference is the capsule's, and one the caller's.
  auto* scope = new (memory) Scope{{2}, {true}, range_id, owner, InnermostScope()};
  if (scope->outer) ++scope->outer->references;
  Object* capsule =
      PyCapsule_New(scope, kCapsuleName, [](Object* dead) { Release(ScopeIn(dead)); });
  Object* token = capsule ? PyContextVar_Set(g_variable, capsule) : nullptr;
  capsule ? Py_DecRef(capsule) : Release(scope);
  if (!token) return Release(scope), nullptr;
  Py_DecRef(token);
  return scope;
}

void StopFollowingContexts() {
  g_stopped = true;
  while (g_readers != 0) sched_yield();
}

}  // namespace halprof::python
