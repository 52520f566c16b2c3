// A private folder that is removed with its files. The trial compile works in one.
#pragma once

#include <cstdio>
#include <string>

#include <starter/terminal.h>

#include "files.h"

namespace doctor {

class TemporaryFolder {
  public:
    // It looks beyond the user's setting, since a bad setting is one of the things to be found.
    TemporaryFolder() {
        using starter::environment;
        for (const std::string& parent :
             kWindows ? Lines{environment("TEMP"), environment("LOCALAPPDATA"), "."}
                      : Lines{"/tmp", environment("TMPDIR"), "/var/tmp", "."}) {
            if (!parent.empty() && create_in(parent)) return;
        }
        path_.clear();
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    ~TemporaryFolder() {
        if (path_.empty()) return;
        for (const std::string& name : names_in(path_)) std::remove(joined(path_, name).c_str());
#ifdef _WIN32
        RemoveDirectoryA(path_.c_str());
#else
        rmdir(path_.c_str());
#endif
    }

    // Empty if no folder could be made.
    const std::string& path() const { return path_; }

  private:
    bool create_in(const std::string& parent) {
#ifdef _WIN32
        path_ =
            joined(parent, format("cudaDoctor.%lu.%llu", GetCurrentProcessId(), GetTickCount64()));
        return CreateDirectoryA(path_.c_str(), nullptr) != 0;
#else
        path_ = joined(parent, "cudaDoctor.XXXXXX");
        return mkdtemp(path_.data()) != nullptr;
#endif
    }

    std::string path_;
};

}  // namespace doctor
