// libhalprof_python.so: the context manager behind `halprof.range` and `halprof.step`. Through
// ctypes, a range would cost several times as much (test/bench/python.js).
// python/halprof/_native.py loads this, and gives the type the rest of its methods.
#include "include/halprof.h"
#include "python/context.h"

namespace halprof::python {
namespace {

// One object may be entered again, from any thread or task, before it has been left.
struct Range {
  Object* name;  // A str.
  bool is_step;
  // The scope of its latest entry, with a reference. Whoever swaps it out owns that.
  std::atomic<Scope*> latest;
};

Object* g_type;

Object* None() {
  Py_IncRef(&_Py_NoneStruct);
  return &_Py_NoneStruct;
}

// Returns `record(text)`, for the UTF-8 of a str. A lone surrogate, which has none, is escaped.
template <typename Record>
uint64_t WithText(Object* name, Record record) {
  if (const char* text = PyUnicode_AsUTF8AndSize(name, nullptr)) return record(text);
  PyErr_Clear();
  Object* escaped = PyUnicode_AsEncodedString(name, "utf-8", "backslashreplace");
  if (!escaped) PyErr_Clear();
  const uint64_t id = record(escaped ? PyBytes_AsString(escaped) : "");
  Py_DecRef(escaped);
  return id;
}

// mark(name: str)
Object* Mark(Object*, Object* const* arguments, ssize_t) {
  WithText(arguments[0], halprof_mark);
  return None();
}

void Close(Scope* scope) {
  if (scope && scope->open.exchange(false)) halprof_range_end(scope->range_id);
}

// new_range(name: str, is_step: bool)
Object* New(Object*, Object* const* arguments, ssize_t) {
  Object* self = PyType_GenericAlloc(g_type, 0);
  if (!self) return nullptr;
  Range& range = FieldsOf<Range>(self);
  Py_IncRef(range.name = arguments[0]);
  range.is_step = PyObject_IsTrue(arguments[1]);
  return self;
}

void Free(Object* self) {
  Range& range = FieldsOf<Range>(self);
  Object* type = TypeOf(self);
  Py_DecRef(range.name);
  Release(range.latest);
  PyObject_Free(self);
  Py_DecRef(type);
}

Object* Enter(Object* self, Object*) {
  Range& range = FieldsOf<Range>(self);
  const auto begin = range.is_step ? halprof_step_begin : halprof_range_begin;
  const uint64_t id = WithText(range.name, [&](const char* text) { return begin(text, 0); });
  Scope* scope = OpenScope(id, self);
  if (!scope) return nullptr;
  Release(range.latest.exchange(scope));
  return None();
}

Object* Exit(Object* self, Object* const*, ssize_t) {
  Scope* scope = InnermostScope();
  while (scope && scope->owner != self) scope = FirstOpen(scope->outer);
  if (scope) {
    Close(scope);
  } else {
    // It was entered in another context, as in a generator that a pool of threads resumes.
    scope = FieldsOf<Range>(self).latest.exchange(nullptr);
    Close(scope);
    Release(scope);
  }
  return None();
}

// The arguments of `New` that made it.
Object* Arguments(Object* self, Object*) {
  const Range& range = FieldsOf<Range>(self);
  return Py_BuildValue("(Oi)", range.name, int{range.is_step});
}

MethodDef g_new = {"new_range", reinterpret_cast<void*>(New), kFastCall, nullptr};
MethodDef g_mark = {"mark", reinterpret_cast<void*>(Mark), kFastCall, nullptr};
MethodDef g_methods[] = {
    {"__enter__", reinterpret_cast<void*>(Enter), kNoArguments, nullptr},
    {"__exit__", reinterpret_cast<void*>(Exit), kFastCall, nullptr},
    {"_arguments", reinterpret_cast<void*>(Arguments), kNoArguments, nullptr},
    {},
};

}  // namespace

// Returns the functions `new_range` and `mark`, or None if this interpreter cannot be served.
extern "C" HALPROF_API Object* halprof_python_load(size_t head_bytes) {
  g_head_bytes = head_bytes;
  if (!FollowContexts()) return None();
  TypeSlot slots[] = {{kDeallocSlot, reinterpret_cast<void*>(Free)}, {kMethodsSlot, g_methods}, {}};
  const int bytes = static_cast<int>(head_bytes + sizeof(Range));
  TypeSpec spec = {"halprof.Range", bytes, 0, kHasVersionTag, slots};
  g_type = PyType_FromSpec(&spec);
  if (!g_type) return nullptr;
  return Py_BuildValue("(NN)", PyCFunction_NewEx(&g_new, nullptr, nullptr),
                       PyCFunction_NewEx(&g_mark, nullptr, nullptr));
}

// For `atexit`.
extern "C" HALPROF_API void halprof_python_unload() { StopFollowingContexts(); }

}  // namespace halprof::python
