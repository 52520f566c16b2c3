// Which bytes one worker's instructions have used. The checks that outlast a kernel hear of them
// afterwards, all at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "../../execute/observer.h"
#include "../../execute/used_bits.h"
#include "../checks/stream_races.h"

namespace cuda_emu {

// Otherwise only sampled blocks need one. While there has been only one stream, nothing can miss a
// wait for device memory.
inline bool needs_whole_footprint(const Region& region) {
    return (region.host_may_touch() || timelines_made > 1) && is_seen_by_streams(region);
}

// One instruction's use of one region. Its bits take memory only where they are set.
class Footprint {
  public:
    using Key = std::tuple<const void*, Usage, std::uint64_t, unsigned>;
    static Key key_of(const Access& access, Usage usage, unsigned shift) {
        return {access.code, usage, access.region->serial, shift};
    }

    Footprint(const Access& first, Usage usage, unsigned shift);
    Footprint(const Footprint&) = delete;
    Footprint& operator=(const Footprint&) = delete;
    ~Footprint();

    // Call it for a span before any of its bits is set.
    void cover(const Span& span) {
        const std::size_t first = access_.region->span.offset_of(span.begin) / kPartBytes;
        const std::size_t last = access_.region->span.offset_of(span.end() - 1) / kPartBytes;
        if (first != last || !is_covered_[first]) cover_parts(first, last);
    }
    std::size_t covered_bytes() const { return covered_.size() * kPartBytes; }
    std::size_t bytes_of_bits() const { return (covered_bytes() >> std::get<3>(key)) / 8; }

    Region& region() const { return *access_.region; }
    Usage usage() const { return std::get<Usage>(key); }

    // In order, for each page with any bytes: visit(its offset in the region, those bytes).
    void for_each_page(const std::function<void(std::size_t, const ByteSet&)>& visit) const;
    void tell(StreamRaces& stream_races) const;
    void clear();
    // Keeps one part in so many, and the last. It cannot be used for another launch then.
    void thin_out(std::size_t step);

    const Key key;
    UsedBits bits;

  private:
    static constexpr std::size_t kPartBytes = std::size_t{16} << 10U;

    void cover_parts(std::size_t first, std::size_t last);
    Span part(std::size_t number) const;
    ByteSet bytes_in(const Span& page) const;

    Access access_;
    Span words_;
    std::vector<bool> is_covered_;
    std::vector<std::size_t> covered_;
};

using FootprintList = std::vector<std::shared_ptr<Footprint>>;

class Footprints {
  public:
    // The bits for accesses like this one within the span, in units of 2^shift bytes.
    UsedBits bits_for(const Access& access, Usage usage, unsigned shift, const Span& span) {
        const Footprint::Key key = Footprint::key_of(access, usage, shift);
        Footprint*& recent = recent_[(reinterpret_cast<std::uintptr_t>(access.code) +
                                      access.region->serial * 7 + static_cast<unsigned>(usage)) %
                                     kSlots];
        if (recent == nullptr || recent->key != key) recent = &find(access, usage, shift);
        if (recent->covered_bytes() == 0) used_.push_back(all_[key]);
        recent->cover(span);
        return recent->bits;
    }

    void add(const Access& access, Usage usage) {
        const unsigned shift =
            unit_shift_of(reinterpret_cast<std::uintptr_t>(access.address) | access.bytes);
        bits_for(access, usage, shift, access.span()).add(access.address, access.bytes, shift);
    }

    // Those that have been used since the last call of begin_anew.
    const FootprintList& used() const { return used_; }
    // Whoever has kept one of those keeps it as it is.
    void begin_anew();

  private:
    static constexpr std::size_t kSlots = 256;

    Footprint& find(const Access& access, Usage usage, unsigned shift);

    std::map<Footprint::Key, std::shared_ptr<Footprint>> all_;
    FootprintList used_;
    Footprint* recent_[kSlots] = {};
};

}  // namespace cuda_emu
