// The emulator's report: the table, with findings under each kernel, and then the copies.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "findings.h"
#include "table.h"

namespace tool::profile {

inline std::string size_text(double bytes) {
    constexpr double kKiB = 1024;
    constexpr double kMiB = kKiB * kKiB;
    if (bytes < kKiB) return formatted("%.0f bytes", bytes);
    return bytes < kMiB ? formatted("%.1f KiB", bytes / kKiB) : formatted("%.1f MiB", bytes / kMiB);
}

inline std::string indented(const std::string& sentences) {
    std::string text;
    for (const std::string& sentence : split(sentences, '\n')) text += "      " + sentence + "\n";
    return text;
}

inline std::string row_name(const Line& line) { return "  " + line.place(); }

// The few lines that waste most, the worst first.
inline std::string worst_lines(const Table& table, const Kernel& kernel) {
    constexpr int kMostLines = 4;
    std::vector<Findings> findings(kernel.lines.size());
    for (std::size_t i = 0; i < findings.size(); ++i)
        findings[i] = line_findings(kernel, kernel.lines[i]);

    std::string text;
    for (int shown = 0; shown < kMostLines && !findings.empty(); ++shown) {
        std::size_t worst = 0;
        for (std::size_t i = 1; i < findings.size(); ++i) {
            if (findings[i].weight > findings[worst].weight) worst = i;
        }
        if (findings[worst].text.empty()) break;
        const Line& line = kernel.lines[worst];
        text += table.row(row_name(line), "", line.counts) + indented(findings[worst].text);
        findings[worst] = {};
    }
    return text;
}

inline std::string kernel_part(const Table& table, const Kernel& kernel) {
    std::string text = table.row(kernel);
    if (kernel.failed_launches > 0)
        text += indented(
            "An error stopped this kernel, so these are the counts of only a part of its work.");
    if (kernel.interrupted_launches > 0)
        text += indented("It was interrupted, so these are the counts of only a part of its work.");
    if (kernel.estimated_launches > 0)
        text += indented("These are estimates, from a sample of its blocks.");
    return text + indented(block_finding(kernel)) + worst_lines(table, kernel);
}

inline std::string copies_part(const Profile& profile) {
    constexpr double kBytesOfAtomic = 8;  // it loads a word, and stores it
    double loaded = 0;
    double stored = 0;
    double atomics = 0;
    for (const Kernel& kernel : profile.kernels) {
        for (const Access& access : kAccesses) {
            if (!access.is_shared)
                (access.is_load ? loaded : stored) += kernel.counts.traffic[access.index].bytes;
        }
        atomics += kernel.counts.atomics;
    }
    return "Copied to the device: " + size_text(profile.bytes_to_device) +
           ". Loaded by kernels: " + size_text(loaded) +
           ".\nCopied to the host: " + size_text(profile.bytes_to_host) +
           ". Stored by kernels: " + size_text(stored) + ".\n" +
           copy_finding(profile, loaded + stored + kBytesOfAtomic * atomics);
}

inline std::string report_of(const Profile& profile) {
    if (profile.kernels.empty()) return kNoKernel;
    Table table(true);
    for (const Kernel& kernel : profile.kernels) {
        table.make_room_for(kernel.name);
        for (const Line& line : kernel.lines) {
            if (!line_findings(kernel, line).text.empty()) table.make_room_for(row_name(line));
        }
    }
    std::string text =
        profile.is_estimate
            ? "Estimated by the emulator; no GPU was used, and results were not computed.\n"
            : "Counted by the emulator; no GPU was used.\n";
    if (profile.is_interrupted)
        text += "The program was interrupted, so this is what it had done by then.\n";
    text += table.head();
    for (const Kernel& kernel : profile.kernels) text += kernel_part(table, kernel);
    return text + "\n" + copies_part(profile);
}

}  // namespace tool::profile
