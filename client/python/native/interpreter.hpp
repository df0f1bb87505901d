// Living in an interpreter: its lock, its exit, and its forks.
#pragma once

#include <pybind11/pybind11.h>
#include <unistd.h>

#include <stdexcept>

#include "pairgate/client.hpp"

namespace pairgate::python {

namespace py = pybind11;

// Before 3.14, an interpreter that is exiting unwinds each daemon thread that wants its lock, which
// through C++ aborts the process. The thread sleeps until the end instead, as it does from 3.14.
template <class CFunction, class... Arguments>
auto or_sleep(CFunction function, Arguments... arguments) noexcept {
  try {
    return function(arguments...);
  } catch (...) {
    while (true) pause();
  }
}

// Other Python threads run meanwhile, so the action may touch no Python object.
template <class Action>
auto unlocked(Action action) {
  struct Release {
    PyThreadState* thread = PyEval_SaveThread();
    ~Release() { or_sleep(PyEval_RestoreThread, thread); }
  } const release;
  return action();
}

// Undoes unlocked() for a while.
template <class Action>
auto locked(Action action) {
  struct Hold {
    PyGILState_STATE state = or_sleep(PyGILState_Ensure);
    ~Hold() { PyGILState_Release(state); }
  } const hold;
  return action();
}

inline py::object call(const py::function& function, const py::object& argument) {
  PyObject* const result = or_sleep(PyObject_CallOneArg, function.ptr(), argument.ptr());
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

// gRPC's threads stay with the process that made the first client. In a fork of it, a call would
// use the parent's connection or hang, and closing a client would hang.
inline bool has_grpc() {
  static const pid_t first = getpid();
  return getpid() == first;
}

// As unlocked(), for an action that makes or uses a client.
template <class Action>
auto remotely(Action action) {
  if (!has_grpc()) {
    throw std::runtime_error(
        "this process was forked after a Client was made, so it can use none: make the first one "
        "after the fork, or start processes with multiprocessing's \"spawn\"");
  }
  return unlocked(action);
}

struct CloseClient {
  void operator()(const Client* client) const {
    if (has_grpc()) delete client;
  }
};

}  // namespace pairgate::python
