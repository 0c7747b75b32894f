// Compiles only if hal/python/abi.h has the layouts and numbers of the real headers.
#include <Python.h>

#include <cstddef>

#include "python/abi.h"

using namespace halprof::python;

#define SAME_FIELD(ours, field, theirs, their_field, head)                      \
  static_assert(head + offsetof(ours, field) == offsetof(theirs, their_field)); \
  static_assert(sizeof(ours::field) == sizeof(theirs::their_field))

static_assert(offsetof(PyObject, ob_type) == sizeof(PyObject) - sizeof(void*));
SAME_FIELD(TypeFields, name, PyTypeObject, tp_name, sizeof(PyObject));
SAME_FIELD(TypeFields, flags, PyTypeObject, tp_flags, sizeof(PyObject));
SAME_FIELD(TypeFields, traverse, PyTypeObject, tp_traverse, sizeof(PyObject));
SAME_FIELD(MethodDef, function, PyMethodDef, ml_meth, 0);
SAME_FIELD(MethodDef, flags, PyMethodDef, ml_flags, 0);
static_assert(sizeof(MethodDef) == sizeof(PyMethodDef));
SAME_FIELD(TypeSlot, value, PyType_Slot, pfunc, 0);
SAME_FIELD(TypeSpec, basic_size, PyType_Spec, basicsize, 0);
SAME_FIELD(TypeSpec, flags, PyType_Spec, flags, 0);
SAME_FIELD(TypeSpec, slots, PyType_Spec, slots, 0);
static_assert(kNoArguments == METH_NOARGS && kFastCall == METH_FASTCALL);
static_assert(kDeallocSlot == Py_tp_dealloc && kMethodsSlot == Py_tp_methods);
static_assert(kHeapType == Py_TPFLAGS_HEAPTYPE && kHasVersionTag == Py_TPFLAGS_HAVE_VERSION_TAG);
