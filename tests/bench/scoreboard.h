// Timing our code and a peer in turns, and printing each figure beside its target.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include <starter/device_info.h>
#include <starter/statistics.h>
#include <starter/text.h>

namespace bench {

struct Duel {
    double ours = 0;  // rates
    double peer = 0;
};

// Each function measures once and returns a rate. Taking turns makes a drift in clocks or
// temperature fall on both.
template <typename Ours, typename Peer>
Duel in_turns(const Ours& ours, const Peer& peer) {
    constexpr int kRounds = 7;
    std::vector<double> our_rates;
    std::vector<double> peer_rates;
    for (int round = 0; round < kRounds; ++round) {
        our_rates.push_back(ours());
        peer_rates.push_back(peer());
    }
    return {starter::median(our_rates), starter::median(peer_rates)};
}

struct Score {
    std::string name;
    std::string peer_name;
    std::string unit;
    Duel duel;
    double least = 0;  // the target for ours / peer; 0 if there is none
    double most = 0;   // 0 if more is always better

    double ratio() const { return duel.ours / duel.peer; }
};

inline const char* verdict(bool met) { return met ? "met" : "MISSED"; }

inline void print_score(const Score& score) {
    std::string target;
    if (score.most > 0) {
        target =
            starter::format("%.2f to %.2f: %s", score.least, score.most,
                            verdict(score.ratio() >= score.least && score.ratio() <= score.most));
    } else if (score.least > 0) {
        target = starter::format("at least %.2f: %s", score.least,
                                 verdict(score.ratio() >= score.least));
    }
    std::printf("%-30s %7.1f  %-24s %7.1f %-7s  %6.3f  %s\n", score.name.c_str(), score.duel.ours,
                score.peer_name.c_str(), score.duel.peer, score.unit.c_str(), score.ratio(),
                target.c_str());
    std::fflush(stdout);
}

inline void leave_out(const std::string& what, const std::string& reason) {
    std::printf("%s was not timed: %s\n", what.c_str(), reason.c_str());
}

class Scoreboard {
  public:
    void add(const Score& score) {
        print_score(score);
        scores_.push_back(score);
    }
    const std::vector<Score>& scores() const { return scores_; }

  private:
    std::vector<Score> scores_;
};

// What a sample's tests/bench.cuh adds. Either may be null.
struct Benchmark {
    void (*time_program)(const std::string& programs_folder);
    void (*score)(const starter::DeviceInfo& device, Scoreboard& board);
};

inline std::vector<Benchmark>& benchmarks() {
    static std::vector<Benchmark> added;
    return added;
}

inline bool add_benchmark(const Benchmark& benchmark) {
    benchmarks().push_back(benchmark);
    return true;
}

inline void print_ceiling(const std::string& name, double value, double most, const char* unit) {
    std::printf("%-56s %7.2f %-3s  at most %g: %s\n", name.c_str(), value, unit, most,
                verdict(value <= most));
    std::fflush(stdout);
}

}  // namespace bench
