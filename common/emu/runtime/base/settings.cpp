#include "settings.h"

#include <cstdlib>
#include <string>

#include "lasting.h"
#include "messages.h"

namespace cuda_emu {
namespace {

std::string setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

// Whether the variable is `first` or `second`. Unset, it is the first.
bool is_second(const char* name, const char* first, const char* second) {
    const std::string text = setting(name, first);
    if (text != first && text != second)
        stop(format("%s takes %s or %s; got '%s'", name, first, second, text.c_str()));
    return text == second;
}

int read_device_count() {
    const std::string text = setting("CUDA_EMU_DEVICES", "1");
    for (int count = 1; count <= kMostDevices; ++count) {
        if (text == std::to_string(count)) return count;
    }
    stop("CUDA_EMU_DEVICES takes a number from 1 to 16; got '" + text + "'");
}

Checks read_checks() {
    if (setting("CUDA_EMU_CHECK", "").empty()) return Checks::sampled;
    return is_second("CUDA_EMU_CHECK", "full", "basic") ? Checks::basic : Checks::full;
}

}  // namespace

Settings::Settings()
    : devices(read_device_count()),
      reversed(is_second("CUDA_EMU_ORDER", "forward", "reverse")),
      checks(read_checks()),
      strict(is_second("CUDA_EMU_STRICT", "0", "1")) {}

const Settings& settings() { return lasting<Settings>(); }

}  // namespace cuda_emu
