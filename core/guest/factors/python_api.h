#pragma once

// The part of Python's C API that the pins use. It is the same from 3.8 on, so no Python is needed to build.
// All of it is null in a process without Python.

#include <cstddef>

namespace sleuth::factors::python {

struct Object;

struct MethodDefinition {
    const char* name;
    /// No calling convention of Python's has more arguments, and those that a function lacks do no harm.
    Object* (*function)(void*, void*, void*, void*);
};

struct Allocator {
    void* context;
    void* (*allocate)(void*, std::size_t);
    void* (*allocateZeroed)(void*, std::size_t, std::size_t);
    void* (*reallocate)(void*, void*, std::size_t);
    void (*release)(void*, void*);
};

inline constexpr int objectDomain = 2;

extern "C" {
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] void Py_DecRef(Object*);
[[gnu::weak]] void PyErr_Clear();
[[gnu::weak]] Object* PyEval_GetFrame();
[[gnu::weak]] Object* PyObject_GetAttrString(Object*, const char*);
[[gnu::weak]] Object* PyDict_GetItemString(Object*, const char*);
[[gnu::weak]] const char* PyUnicode_AsUTF8(Object*);
[[gnu::weak]] long PyLong_AsLong(Object*);
[[gnu::weak]] double PyFloat_AsDouble(Object*);
[[gnu::weak]] Object* PyFloat_FromDouble(double);
[[gnu::weak]] void PyMem_GetAllocator(int, Allocator*);
[[gnu::weak]] void PyMem_SetAllocator(int, Allocator*);
}

} // namespace sleuth::factors::python
