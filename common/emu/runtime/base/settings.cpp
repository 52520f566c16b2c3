#include "settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

#include "../../channel.h"
#include "messages.h"
#include "singleton.h"
#include "system.h"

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
        refuse_to_run(format("%s takes %s or %s; got '%s'", name, first, second, text.c_str()));
    return text == second;
}

int read_count(const char* name, int most, int otherwise) {
    const std::string text = setting(name, "");
    if (text.empty()) return std::min(otherwise, most);
    int count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || *end != '\0' || count < 1 || count > most)
        refuse_to_run(format("%s takes a number from 1 to %d; got '%s'", name, most, text.c_str()));
    return count;
}

Checks read_checks() {
    if (setting("CUDA_EMU_CHECK", "").empty()) return Checks::sampled;
    return is_second("CUDA_EMU_CHECK", "full", "basic") ? Checks::basic : Checks::full;
}

}  // namespace

Settings::Settings()
    : devices(read_count("CUDA_EMU_DEVICES", kMostDevices, 1)),
      threads(
          static_cast<unsigned>(read_count("CUDA_EMU_THREADS", kMostHostThreads, usable_cores()))),
      profile(setting("CUDA_EMU_PROFILE", "")),
      sends_profile(std::getenv(channel::kProfileVariable) != nullptr),
      reversed(is_second("CUDA_EMU_ORDER", "forward", "reverse")),
      checks(read_checks()),
      reuses_results(!is_second("CUDA_EMU_REPEATS", "reuse", "run")),
      estimates(is_second(channel::kEstimateVariable, "0", "1")),
      strict(is_second("CUDA_EMU_STRICT", "0", "1")) {}

const Settings& settings() { return singleton<Settings>(); }

void read_settings(bool is_trial) {
    auto& own = singleton<Settings>();
    own.is_trial = is_trial;
    own.estimates = own.estimates && !is_trial;
    if (own.estimates && !own.profiles()) {
        refuse_to_run(
            "CUDA_EMU_ESTIMATE=1 is for a profile, and none is being made: use make profile "
            "estimate=1 or cuda-emu --estimate, or set CUDA_EMU_PROFILE too");
    }
}

void prefer_strictest_checks() {
    if (setting("CUDA_EMU_CHECK", "").empty()) singleton<Settings>().checks = Checks::full;
    if (setting("CUDA_EMU_STRICT", "").empty()) singleton<Settings>().strict = true;
}

}  // namespace cuda_emu
