// A call of a library that runs kernels of its own, as Thrust and CUB do. Their code, and their
// threads' stacks, may have no line of the user's, so the line of that call stands in.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace cuda_emu {

struct LibraryCaller {
    std::vector<const void*> stack;  // empty if its work is no kernel, and so runs on that stack
    std::string line;                // empty until it is needed
    bool may_copy_padding = false;
};

inline thread_local LibraryCaller* own_library_caller = nullptr;
// Of any host thread, for the thread pool. The runtime lock guards it.
inline LibraryCaller* latest_library_caller = nullptr;

inline LibraryCaller* running_library_caller() {
    return own_library_caller != nullptr ? own_library_caller : latest_library_caller;
}

// It is made and destroyed under the runtime lock.
class LibraryCallScope {
  public:
    LibraryCallScope() : outer_(std::exchange(own_library_caller, &caller)) {
        latest_library_caller = &caller;
    }
    LibraryCallScope(const LibraryCallScope&) = delete;
    LibraryCallScope& operator=(const LibraryCallScope&) = delete;
    ~LibraryCallScope() {
        if (latest_library_caller == &caller) latest_library_caller = outer_;
        own_library_caller = outer_;
    }

    LibraryCaller caller;

  private:
    LibraryCaller* outer_;
};

}  // namespace cuda_emu
