// Says whether this machine can build and run CUDA programs, and if not, why not and what to do.
// Probes gather facts, rules turn them into findings, and present.h shows them.
//
//     g++ -std=c++17 -I../../common/inc -o cudaDoctor cudaDoctor.cpp -pthread -ldl
#include <starter/program.h>

#include "present.h"
#include "probes/driver_child.h"
#include "probes/gather.h"

namespace doctor {
namespace {

void examine(const Settings& settings, starter::Report& report) {
    const Facts facts = gather_facts(settings);
    const std::vector<Finding> findings = diagnose(facts);

    report.print("[CUDA Doctor]\n" + summary_text(facts) + answers_text(facts, findings));
    std::vector<Json> listed;
    for (const Finding& finding : findings) {
        report.print(finding_text(facts, finding));
        listed.push_back(finding_json(facts, finding));
    }
    report.print("\n");
    for (const Gpu& gpu : facts.driver.gpus) report.add_device(gpu_json(gpu));
    report.add_member("facts", facts_json(facts));
    report.add_member("findings", Json::array(listed));
    if (!findings.empty() && findings.front().severity == Severity::error)
        throw starter::Failure(printable(findings.front().explanation.cause));
}

// The doctor runs itself with --probe for the work that may hang or crash. Leaving at once spares
// it the driver's own clean-up, which is slow and may hang too.
[[noreturn]] void run_probe(Probe probe, const Settings& settings) {
    end_with_parent();
    if (probe == Probe::management) {
        probe_management();
    } else {
        DriverChild().probe(probe == Probe::kernels, settings);
    }
    say("done", "");
    std::_Exit(0);
}

std::optional<int> parse_seconds(const std::string& text) {
    const std::optional<int> seconds = parse_int(text);
    return seconds >= 1 && seconds <= 3600 ? seconds : std::nullopt;
}

}  // namespace
}  // namespace doctor

int main(int argc, char** argv) {
    doctor::Settings settings;
    doctor::Probe probe = doctor::Probe::none;
    const starter::Program program = {
        "cudaDoctor",
        "Checks that CUDA programs can be built and run here, and names the cause and the fix if "
        "not.",
        {starter::path_option(
             "root", "DIR", "read /proc, /sys, /dev, /etc and the like beneath DIR", settings.root),
         starter::path_option("nvcc", "FILE",
                              "the nvcc to try (default: the one that make would choose)",
                              settings.nvcc),
         starter::path_option("host-compiler", "FILE", "the C++ compiler to try with it (likewise)",
                              settings.host_compiler),
         starter::value_option(
             "timeout", "SECONDS", "how long to wait for a silent driver or compiler (default 20)",
             "a whole number from 1 to 3600", settings.timeout_s, doctor::parse_seconds),
         starter::choice_option("probe", {"none", "start", "kernels", "management"}, "", probe)},
        [&] {
            if (!settings.root.empty() && !doctor::is_folder(settings.root)) {
                throw starter::UsageError("--root takes a folder that exists; got '" +
                                          starter::printable(settings.root) + "'");
            }
        }};

    return starter::run_program(argc, argv, program, false, [&](starter::Report& report) {
        if (probe != doctor::Probe::none) doctor::run_probe(probe, settings);
        doctor::examine(settings, report);
    });
}
