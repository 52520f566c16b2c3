#include "profile_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>

#include "../../../channel.h"
#include "../../base/messages.h"
#include "../../base/runtime_lock.h"
#include "../../base/settings.h"
#include "../../base/system.h"
#include "../../execute/observer.h"
#include "profile.h"

namespace cuda_emu {
namespace {

std::FILE* profile_file = nullptr;
bool is_owed = false;
std::mutex writing;
std::atomic<bool> is_asked_to_end{false};

void write_to_profile(const std::string& text) {
    if (profile_file != nullptr && std::fputs(text.c_str(), profile_file) >= 0 &&
        std::fflush(profile_file) == 0)
        return;
    refuse_to_run(format("CUDA_EMU_PROFILE names a file that cannot be written, '%s': %s",
                         settings().profile.c_str(), std::strerror(errno)));
}

void write_profile(bool is_interrupted) {
    const InsideRuntime inside;
    const std::lock_guard lock(writing);
    if (!std::exchange(is_owed, false)) return;
    if (is_interrupted) program_profile().interrupt();
    channel::Record record = {channel::Type::profile};
    record.text = program_profile().text();
    if (settings().sends_profile) channel::send(record);
    if (profile_file != nullptr) write_to_profile(record.text);
}

// In a thread of its own. If a kernel holds the lock, that soon comes to heed_request_to_end.
void answer_request_to_end() {
    is_asked_to_end = true;
    if (!is_in_library_routine) lock_runtime();
    heed_request_to_end();
}

}  // namespace

void open_profile() {
    is_owed = settings().profiles();
    if (is_owed) {
        at_every_exit(observe_exit);
        catch_requests_to_end(answer_request_to_end);
    }
    if (settings().profile.empty()) return;
    profile_file = create_file_named_by("CUDA_EMU_PROFILE");
    write_to_profile(" ");
}

void observe_exit() { write_profile(false); }

void heed_request_to_end() {
    if (!is_asked_to_end) return;
    show_progress("");
    write_profile(true);
    end_as_requested();
}

}  // namespace cuda_emu
