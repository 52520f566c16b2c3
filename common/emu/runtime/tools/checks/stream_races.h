// Reports two streams that touch the same bytes with nothing to order them. A command's uses are
// gathered while it runs, and compared with those of earlier commands when it ends.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "../../execute/observer.h"
#include "stream_accesses.h"

namespace cuda_emu {

class StreamRaces {
  public:
    void begin_command(const std::shared_ptr<const StreamWork>& work);
    void end_command();
    void fence() { has_fenced_ = true; }
    bool has_fenced() const { return has_fenced_; }

    void add(const Access& access, Usage usage);
    // Bytes that an instruction like this one has used, in the page at that offset.
    void add_page(const Access& access, Usage usage, std::size_t offset, const ByteSet& bytes);
    void before_transfer(const Access& source, const Access& destination);
    void before_release(Region& region);

  private:
    struct Touched {
        Region* region;
        std::size_t offset;
        AccessedPage* page;
    };
    struct Case {
        std::shared_ptr<const StreamWork> earlier;
        std::string element;
        std::uint64_t times = 0;
    };

    struct Signals {
        bool has_fenced;
        std::vector<std::shared_ptr<const StreamWork>> heard;
    };

    StreamAccess* use_for(const Access& access, Usage usage, std::size_t offset);
    void add_user(Region& region);
    bool has_room();

    bool is_after(const StreamWork& earlier) const;
    void find_signals(AccessedPage& page);
    ByteSet take_over(const AccessedPage& page, const StreamAccess& rewrite) const;
    void find_cases(const Touched& touched, const StreamAccess& use, const ByteSet& bytes);
    void settle(const Touched& touched);
    void report_cases();

    std::shared_ptr<const StreamWork> work_;
    std::atomic<bool> has_fenced_{false};
    std::vector<Touched> touched_;
    std::vector<std::shared_ptr<const StreamWork>>
        heard_;  // from which this kernel has had a signal
    std::map<std::shared_ptr<const StreamWork>, Signals> of_kernels_aside_;
    std::map<std::tuple<const void*, Usage, const void*, Usage, const StreamWork*>, Case> cases_;
    std::uint64_t uses_made_ = 0;
    bool is_short_of_memory_ = false;
};

}  // namespace cuda_emu
