#include "findings.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <utility>
#include <vector>

#include "../../channel.h"
#include "runtime_lock.h"
#include "sanitizers.h"
#include "settings.h"
#include "singleton.h"
#include "source_lines.h"
#include "system.h"

namespace cuda_emu {
namespace {

// A mistake in a loop would bury the first message, which is the one that matters.
constexpr int kMostShown = 10;

struct Tally {
    channel::Record record = {};
    bool counts_each_time = false;  // as another mistake
    std::uint64_t times = 0;
    std::uint64_t settled = 0;  // of those, the ones that have been counted, or were expected
    std::uint64_t counted = 0;
    std::uint64_t shown = 0;
    std::uint64_t taken = 0;  // by a test

    bool is_mistake() const { return record.type == channel::Type::error; }
};

struct Expectation {
    std::string kind_id;
    bool is_met = false;
};

struct Findings {
    std::map<std::string, Tally> tallies;  // by a name such as "race at a.cu:3 and a.cu:5"
    std::vector<Expectation> expectations;
    std::uint64_t count = 0;
    int reported_mistakes = 0;  // of which the first kMostShown are shown
    int unread_refusals = 0;
    channel::Record first_refusal = {};
    std::string crash_record;
};

Findings& findings() { return singleton<Findings>(); }

const char* plural(std::uint64_t count) { return count == 1 ? "" : "s"; }

channel::Record record_of(Kind kind, bool is_mistake, const std::string& line,
                          const std::string& message, const char* kernel) {
    return {is_mistake ? channel::Type::error : channel::Type::note,
            kind.id,
            kernel != nullptr ? kernel : "",
            line,
            working_folder(),
            message};
}

void send(channel::Record record, std::int64_t count) {
    record.count = count;
    if (!settings().is_trial) channel::send(record);
}

Expectation* expectation_of(const channel::Record& record) {
    for (Expectation& expectation : findings().expectations) {
        if (record.type == channel::Type::error && expectation.kind_id == record.kind)
            return &expectation;
    }
    return nullptr;
}

void settle(Tally& tally) {
    const std::uint64_t fresh = tally.times - std::exchange(tally.settled, tally.times);
    if (fresh == 0) return;
    if (Expectation* expectation = expectation_of(tally.record)) {
        expectation->is_met = true;
    } else {
        tally.counted += fresh;
        send(tally.record, static_cast<std::int64_t>(fresh));
    }
}

// cuda-emu hears of the first time at once, and of a loop's only now and then.
void add_times(Tally& tally, std::uint64_t times) {
    ++findings().count;
    tally.times += times;
    if (tally.counted == 0 || tally.times >= 2 * tally.settled) settle(tally);
}

void show(Tally& tally, const std::string& message) {
    if (expectation_of(tally.record) != nullptr) return note_once("expected: " + message);
    tally.shown = tally.counted;
    if (tally.is_mistake()) return note("error: " + message);
    if (!channel::is_stderr_captured()) note("note: " + message);
}

// One for each path of calls, so that a loop's line is looked up once.
Tally& count_mistake_here(Kind kind, const std::string& message, const char* kernel,
                          const void* code = nullptr) {
    std::string name = kind.id;
    for (const void* call : call_stack()) name += format(" %p", call);
    Tally& tally = findings().tallies[name];
    if (tally.times == 0) {
        std::string line = current_line();
        if (line.empty() && code != nullptr) line = line_of(code);
        tally = {record_of(kind, true, line, message, kernel), true};
    }
    add_times(tally, 1);
    return tally;
}

void show_with_line(Tally& tally, const std::string& message) {
    show(tally, message);
    if (expectation_of(tally.record) != nullptr) return;
    if (!tally.record.place.empty()) note("  at " + tally.record.place);
    if (tally.record.kind != kSanitizer.id) print_call_stack();
    break_in_debugger();
}

void settle_all() {
    Findings& all = findings();
    if (all.unread_refusals > 0 && settings().strict) {
        const channel::Record refusal = all.first_refusal;
        forgive_refusals(all.unread_refusals);
        Tally& tally = all.tallies["refusal at " + refusal.place];
        tally.record = refusal;
        tally.counts_each_time = true;
        add_times(tally, 1);
        show(tally,
             "a launch was refused, as shown above, and the program never asked: call "
             "cudaGetLastError() after each launch");
    }
    for (auto& [name, tally] : all.tallies) settle(tally);
}

}  // namespace

void report_mistake(Kind kind, const std::string& message, const char* kernel) {
    Tally& tally = count_mistake_here(kind, message, kernel);
    if (expectation_of(tally.record) != nullptr || ++findings().reported_mistakes <= kMostShown)
        show_with_line(tally, message);
}

void stop(Kind kind, const std::string& message, const char* kernel, const void* code) {
    show_with_line(count_mistake_here(kind, message, kernel, code), message);
    for (auto& [name, tally] : findings().tallies) settle(tally);
    exit_at_once(1);
}

void report_doubt(Kind kind, const std::string& line, const std::string& message,
                  const char* kernel) {
    Tally& tally = findings().tallies[message];
    if (tally.times == 0) {
        tally = {record_of(kind, false, line, message, kernel), true};
        channel::list_note(std::string(kind.id) + " at " + line);
    }
    add_times(tally, 1);
    if (tally.shown == 0) show(tally, message);
}

std::uint64_t& report(const Finding& finding) {
    const auto [first, second] = std::minmax(finding.lines[0], finding.lines[1]);
    const std::string name = std::string(finding.is_mistake ? "" : "noted ") + finding.kind.words +
                             " at " + first + (first == second ? "" : " and " + second);
    Tally& tally = findings().tallies[name];
    if (tally.times == 0) {
        tally.record = record_of(finding.kind, finding.is_mistake, finding.lines[0],
                                 finding.what + ". " + finding.fix, finding.kernel);
        if (!finding.is_mistake) channel::list_note(name);
    }
    const bool is_news = tally.times == 0 || expectation_of(tally.record) == nullptr;
    add_times(tally, finding.times);
    if (tally.shown == 0 && is_news) {
        show(tally, std::string(finding.kind.words) + ": " + finding.what + " (" +
                        std::to_string(tally.times) + " time" + plural(tally.times) + " so far). " +
                        finding.fix);
        if (tally.shown > 0 && finding.is_mistake) break_in_debugger();
    }
    return tally.times;
}

// cuda-emu is told at once, and it is taken back later, since the program may never reach its end.
void count_unread_refusal(const std::string& reason, const std::string& line, const char* kernel) {
    Findings& all = findings();
    if (all.unread_refusals++ > 0) return;
    all.first_refusal = record_of(
        kBadLaunch, settings().strict, line,
        reason + " The program never asked: call cudaGetLastError() after each launch.", kernel);
    send(all.first_refusal, 1);
}

void forgive_refusals(int count) {
    Findings& all = findings();
    if (all.unread_refusals == 0) return;
    all.unread_refusals = std::max(all.unread_refusals - count, 0);
    if (all.unread_refusals == 0) send(all.first_refusal, -1);
}

void prepare_for_crash() {
    findings().crash_record = channel::encode(
        record_of(kBadAccess, true, "", "host code crashed, at a bad address or a division by zero",
                  nullptr));
}

void tell_of_crash() { channel::send_bytes(findings().crash_record); }

std::uint64_t count_findings() { return findings().count; }

void fail_if_mistaken() {
    const InsideRuntime inside;
    settle_all();
    std::uint64_t mistakes = 0;
    for (const auto& [name, tally] : findings().tallies) {
        if (tally.is_mistake() && tally.counted > 0)
            mistakes += tally.counts_each_time ? tally.counted : 1;
    }
    if (settings().estimates) {
        note(
            "NOT A PASS: this run only estimates a profile. Where a grid was large, most blocks "
            "did not run, so results were not computed, and an error may come from that alone.");
        std::fflush(nullptr);
        exit_at_once(mistakes > 0 ? 1 : channel::kStatusOfEstimate);
    }
    if (mistakes == 0) return;
    for (const auto& [name, tally] : findings().tallies) {
        if (!tally.counts_each_time && tally.counted > tally.shown)
            note("In all, the " + name + " happened " + std::to_string(tally.counted) + " times.");
    }
    note("FAILED: the program made " + std::to_string(mistakes) + " mistake" + plural(mistakes) +
         (findings().reported_mistakes > kMostShown ? ", the first of them shown above."
                                                    : ", shown above."));
    std::fflush(nullptr);
    exit_at_once(1);
}

void forget_parents_mistakes() {
    Findings& all = findings();
    all.unread_refusals = 0;
    all.crash_record.clear();  // a death test's child is meant to crash
    for (auto& [name, tally] : all.tallies) {
        tally.settled = tally.times;
        tally.counted = tally.shown = tally.taken = 0;
    }
}

void begin_expecting(const char* kind_id) {
    settle_all();
    findings().expectations.push_back({kind_id});
}

bool end_expecting() {
    settle_all();
    const bool is_met = findings().expectations.back().is_met;
    findings().expectations.pop_back();
    return is_met;
}

void take_mistakes(const std::function<void(const char* kind_id, const std::string& line,
                                            const std::string& message)>& take) {
    settle_all();
    for (auto& [name, tally] : findings().tallies) {
        if (tally.is_mistake() && std::exchange(tally.taken, tally.counted) < tally.counted)
            take(tally.record.kind.c_str(), tally.record.place, tally.record.text);
    }
}

}  // namespace cuda_emu
