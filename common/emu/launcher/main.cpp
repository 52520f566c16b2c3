// cuda-emu: runs a command with the emulator as its only CUDA toolkit, and reports what was found.
//
// It is two processes. The first prepares the environment, and starts the second, the keeper, in
// it. The keeper runs the command, and cleans up and reports even if the first is killed. A program
// whose environment was cleared finds our variables in the keeper's.
#include <sys/stat.h>

#include <chrono>
#include <cstdio>
#include <exception>
#include <string>

#include "../../system/fetch_headers.h"
#include "advice.h"
#include "environment.h"
#include "reports.h"

// The build gives the project's.
#ifndef CUDA_EMU_VERSION
#define CUDA_EMU_VERSION ""
#endif

namespace emu {
namespace {

// The keeper has it. Its value is the channel of the cuda-emu above this one, if there is one.
constexpr const char* kKeeperVariable = "_CUDA_EMU_KEEPER";

void say(const std::string& line) { std::fprintf(stderr, "[cuda-emu] %s\n", line.c_str()); }

// Such as /dev/stdout, which can be written only once.
bool is_device_or_pipe(const std::string& path) {
    struct stat status{};
    return is_among(path, "/dev/stdout /dev/stderr") || starts_with(path, "/dev/fd/") ||
           (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) &&
            !S_ISDIR(status.st_mode));
}

void write_report(const std::string& path, const std::string& text, bool is_final) {
    if (path.empty()) return;
    if (!is_device_or_pipe(path)) return write_whole_file(real_path(path), text);
    if (is_final) File(path, "ab").write(text);
}

void write_reports(const Request& request, const Outcome& outcome) {
    write_report(request.report, as_json(outcome), outcome.ending.has_value());
    write_report(request.junit, as_junit(outcome), outcome.ending.has_value());
}

// Takes the channel's file away, and passes its records on to the cuda-emu above.
std::string close_channel(const std::string& outer_channel) {
    const std::string path = environment(channel::kFileVariable);
    std::string bytes = channel::encode(
        {channel::Type::error, "unsupported", "", "", "",
         "findings were lost, because " + path + " was removed or its disk is full"});
    if (exists(path)) bytes = read_file(path);
    remove_file(path);
    set_environment(channel::kFileVariable, outer_channel);
    if (!outer_channel.empty()) channel::send_bytes(bytes);
    return bytes;
}

int keep(const Request& request, const Toolkit& toolkit) {
    const std::string outer_channel = environment(kKeeperVariable);
    unsetenv(kKeeperVariable);
    const auto start = std::chrono::steady_clock::now();
    Supervisor supervisor(!outer_channel.empty());
    Outcome outcome = {request.command, supervisor.run(request.command, request.timeout_s)};
    outcome.elapsed_s =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    outcome.is_estimate = environment(channel::kEstimateVariable) == "1";
    std::signal(SIGPIPE, SIG_IGN);
    add_records(decode(close_channel(outer_channel)), outcome);
    if (!request.profiles) outcome.kernels.clear();

    try {
        write_reports(request, outcome);
    } catch (const std::exception& error) {
        say(error.what());
        outcome.has_lost_report = true;
    }
    for (const std::string& kernel : outcome.kernels) say(profile_line(read_json(kernel)));
    if (!outcome.has_passed() && outcome.programs == 0 && outcome.findings.empty()) {
        if (const std::string advice = advice_for(request.command, toolkit); !advice.empty())
            say(advice);
    }
    for (const std::string& line : summary_of(outcome)) say(line);
    return outcome.exit_status();
}

int start_keeper(const Request& request, const Toolkit& toolkit, Words arguments) {
    // An earlier run's PASS must not outlast a run that never ends.
    write_reports(request, {request.command, std::nullopt});
    channel::rejoin();
    set_environment(kKeeperVariable, environment(channel::kFileVariable));
    make_only_toolkit(toolkit);
    open_channel(request);
    const std::string channel_file = environment(channel::kFileVariable);
    arguments[0] = own_program();
    const int status = follow_child(start_child(arguments));
    remove_file(channel_file);  // in case the keeper was killed
    if (signals.interrupting == SIGINT) die_of_ctrl_c();
    return status;
}

// A failure here is not bad usage.
int fetch_headers() {
    try {
        provide_headers();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cuda-emu: %s\n", error.what());
        return 1;
    }
}

int run(const Words& arguments) {
    const Request request = read_request(arguments);
    if (request.question == "--fetch-headers") return fetch_headers();
    if (request.question == "--version") {
        std::puts("cuda-emu (CUDA Starter) " CUDA_EMU_VERSION);
    } else if (request.question == "--toolkit") {
        std::puts(find_toolkit().root.c_str());
    } else if (!request.question.empty()) {
        std::printf("%s\n%s", kUsage, kDescription);
    } else {
        catch_signals();
        const bool is_keeper = std::getenv(kKeeperVariable) != nullptr;
        return is_keeper ? keep(request, find_toolkit())
                         : start_keeper(request, find_toolkit(), arguments);
    }
    return 0;
}

}  // namespace
}  // namespace emu

int main(int argc, char** argv) {
    try {
        return emu::run(emu::arguments(argc, argv));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cuda-emu: %s\n%s\n", error.what(), emu::kUsage);
        return 2;
    }
}
