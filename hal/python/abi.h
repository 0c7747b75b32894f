// The part of CPython's C API that halprof uses. It is declared here so that one binary, built with
// no Python headers, serves every CPython from 3.8 on, free-threaded builds included. The running
// interpreter supplies the symbols. test/python/abi.cc compares this with the real headers.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace halprof::python {

// Opaque, because the size of an object's head depends on how the interpreter was built.
struct Object;

struct MethodDef {
  const char* name;
  void* function;
  int flags;
  const char* doc;
};
constexpr int kNoArguments = 0x4;  // METH_NOARGS
constexpr int kFastCall = 0x80;    // METH_FASTCALL

struct TypeSlot {
  int slot;
  void* value;
};
constexpr int kDeallocSlot = 52;  // Py_tp_dealloc
constexpr int kMethodsSlot = 64;  // Py_tp_methods

struct TypeSpec {
  const char* name;
  int basic_size;
  int item_size;
  unsigned flags;
  TypeSlot* slots;
};
constexpr unsigned kHeapType = 1 << 9;        // Py_TPFLAGS_HEAPTYPE
constexpr unsigned kHasVersionTag = 1 << 18;  // Py_TPFLAGS_HAVE_VERSION_TAG

using Visit = int (*)(Object* member, void* data);

// What follows the head of a PyTypeObject. Every extension with a static type relies on this order.
struct TypeFields {
  ssize_t size;
  const char* name;
  void* before_flags[17];
  unsigned long flags;
  const char* doc;
  int (*traverse)(Object* object, Visit visit, void* data);
};

// `object.__basicsize__`. Whatever its size, the head ends with the object's type.
inline size_t g_head_bytes;

template <typename Fields>
Fields& FieldsOf(Object* object) {
  return *reinterpret_cast<Fields*>(reinterpret_cast<char*>(object) + g_head_bytes);
}

inline Object* TypeOf(Object* object) { return (&FieldsOf<Object*>(object))[-1]; }

#ifndef Py_PYTHON_H
#pragma GCC visibility push(default)
extern "C" {
extern Object PyCapsule_Type;
extern Object _Py_NoneStruct;

void Py_IncRef(Object* object);
void Py_DecRef(Object* object);
Object* Py_BuildValue(const char* format, ...);
void PyObject_Free(void* object);
int PyObject_IsTrue(Object* object);
char* PyBytes_AsString(Object* bytes);
const char* PyUnicode_AsUTF8AndSize(Object* text, ssize_t* size);
Object* PyUnicode_AsEncodedString(Object* text, const char* encoding, const char* errors);
void PyErr_Clear();
Object* PyErr_NoMemory();
Object* PyCFunction_NewEx(MethodDef* definition, Object* self, Object* module);
Object* PyType_FromSpec(TypeSpec* spec);
Object* PyType_GenericAlloc(Object* type, ssize_t items);

Object* PyCapsule_New(void* pointer, const char* name, void (*destroy)(Object* capsule));
const char* PyCapsule_GetName(Object* capsule);
void* PyCapsule_GetPointer(Object* capsule, const char* name);

Object* PyContext_New();
int PyContext_Enter(Object* context);
int PyContext_Exit(Object* context);
Object* PyContextVar_New(const char* name, Object* fallback);
Object* PyContextVar_Set(Object* variable, Object* value);
int PyContextVar_Get(Object* variable, Object* fallback, Object** value);

// Returns the calling thread's PyThreadState, or null. It needs no GIL.
Object** PyGILState_GetThisThreadState();
}
#pragma GCC visibility pop
#endif

}  // namespace halprof::python
