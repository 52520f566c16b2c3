// The wall time and peak memory of whole programs.
#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <vector>

#include <starter/errors.h>

#include "scoreboard.h"

namespace bench {

struct Cost {
    double seconds = 0;
    double peak_bytes = 0;
};

inline double peak_bytes(const rusage& usage) {
#ifdef __APPLE__
    return static_cast<double>(usage.ru_maxrss);
#else
    return static_cast<double>(usage.ru_maxrss) * 1024;
#endif
}

// Runs a command with its output discarded. It must succeed.
inline Cost cost_of(std::vector<std::string> command) {
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    int status = -1;
    rusage usage{};
    const double elapsed_ms = starter::host_time_ms([&] {
        const pid_t child = fork();
        if (child == 0) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            execvp(argv[0], argv.data());
            _exit(127);
        }
        wait4(child, &status, 0, &usage);
    });
    if (status != 0) throw starter::Failure("this command failed: " + starter::join(command, " "));
    return {elapsed_ms / 1e3, peak_bytes(usage)};
}

inline double median_seconds(const std::vector<std::string>& command) {
    return starter::median(
        {cost_of(command).seconds, cost_of(command).seconds, cost_of(command).seconds});
}

// The time of make with these arguments in a new copy of the project.
inline double fresh_make_seconds(const std::string& arguments) {
    const std::string script =
        "copy=$(mktemp -d) && trap 'rm -rf \"$copy\"' EXIT && cd ../.. && "
        "cp -R Makefile common samples tests \"$copy\" && env -i PATH=\"$PATH\" "
        "CUDA_PATH=\"${CUDA_PATH:-$CUDA_HOME}\" "
        "LD_LIBRARY_PATH=\"$LD_LIBRARY_PATH\" make -C \"$copy\" ";
    return cost_of({"sh", "-c", script + arguments}).seconds;
}

// Call it before starting CUDA, so that the children begin small and have the GPU to themselves.
inline void time_programs(const std::string& samples) {
    print_ceiling("bandwidthTest", median_seconds({samples + "/bandwidthTest"}), 1.5, "s");
    print_ceiling("bandwidthTest --memory=pageable --htod",
                  median_seconds({samples + "/bandwidthTest", "--memory=pageable", "--htod"}), 2,
                  "s");

    print_ceiling("make -j run in a fresh copy (the target is for 16 cores)",
                  fresh_make_seconds("-j run"), 15, "s");
    print_ceiling("what the four lessons add to make -j (also for 16 cores)",
                  fresh_make_seconds("-j") -
                      fresh_make_seconds(
                          "-j samples='helloWorld deviceQuery bandwidthTest vectorAdd cudaDoctor'"),
                  10, "s");

    for (const char* lesson : {"reduction", "transpose", "matrixMul", "asyncCopy"}) {
        print_ceiling(lesson, median_seconds({samples + "/" + lesson}), 3, "s");
    }
    print_ceiling("cudaDoctor", median_seconds({samples + "/cudaDoctor"}), 5, "s");

    const Cost small = cost_of({samples + "/vectorAdd", "--size=20M"});
    const Cost large = cost_of({samples + "/vectorAdd", "--size=200M"});
    print_ceiling("vectorAdd at 10 times the size: time", large.seconds / small.seconds, 10, "x");
    print_ceiling("vectorAdd: added host memory over its three vectors",
                  (large.peak_bytes - small.peak_bytes) / (180e6 * 3 * sizeof(float)), 1.01, "x");
}

}  // namespace bench
