#include "footprints.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "../../base/system.h"

namespace cuda_emu {
namespace {

// Small ones are kept for the next launch, since making one costs more than a tiny launch does.
constexpr std::size_t kMostKeptFootprints = 256;
constexpr std::size_t kMostKeptBytes = std::size_t{32} << 10U;

// Below this, bits are on the heap, where calloc has to write their zeros.
constexpr std::size_t kLeastMappedBytes = std::size_t{16} << 10U;

}  // namespace

Footprint::Footprint(const Access& first, Usage usage, unsigned shift)
    : key(key_of(first, usage, shift)),
      access_(first),
      is_covered_(first.region->span.bytes / kPartBytes + 1) {
    const Span& whole = first.region->span;
    const std::size_t bytes = ((whole.bytes >> shift) / kWordBits + 2) * sizeof(BitWord);
    words_ =
        bytes < kLeastMappedBytes ? span_of(std::calloc(bytes, 1), bytes) : map_pages(bytes, true);
    if (words_.begin == nullptr)
        stop(kUnsupported, "the system has no memory left for the emulator's checks");
    bits = {reinterpret_cast<BitWord*>(words_.begin), whole.begin, shift};
}

Footprint::~Footprint() {
    words_.bytes < kLeastMappedBytes ? std::free(words_.begin) : unmap_pages(words_);
}

void Footprint::cover_parts(std::size_t first, std::size_t last) {
    for (std::size_t number = first; number <= last; ++number) {
        if (!is_covered_[number]) covered_.push_back(number);
        is_covered_[number] = true;
    }
}

Span Footprint::part(std::size_t number) const {
    const Span& whole = access_.region->span;
    return {whole.begin + number * kPartBytes,
            std::min(kPartBytes, whole.bytes - number * kPartBytes)};
}

ByteSet Footprint::bytes_in(const Span& page) const {
    const unsigned shift = std::get<3>(key);
    const std::uintptr_t end = UsedBits::unit_of(page.end() - 1, shift) + 1;
    ByteSet set;
    const BitWord* first = &bits.word_of(UsedBits::unit_of(page.begin, shift));
    const BitWord* last = &bits.word_of(end - 1);
    if (std::all_of(first, last + 1, [](BitWord word) { return word == ~BitWord{0}; })) {
        set.add(0, page.bytes);
        return set;
    }
    for (std::uintptr_t unit = UsedBits::unit_of(page.begin, shift); unit < end;) {
        const BitWord rest = bits.word_of(unit) >> unit % kWordBits;
        if ((rest & 1U) == 0) {
            unit += rest == 0 ? kWordBits - unit % kWordBits : __builtin_ctzll(rest);
            continue;
        }
        const std::uintptr_t next = unit + (~rest == 0 ? kWordBits : __builtin_ctzll(~rest));
        const auto start = reinterpret_cast<std::uintptr_t>(page.begin);
        const std::size_t from = std::max(unit << shift, start) - start;
        set.add(from, std::min((next << shift) - start, page.bytes) - from);
        unit = next;
    }
    return set;
}

void Footprint::for_each_page(const std::function<void(std::size_t, const ByteSet&)>& visit) const {
    std::vector<std::size_t> in_order = covered_;
    std::sort(in_order.begin(), in_order.end());
    for (const std::size_t number : in_order) {
        const std::size_t start = number * kPartBytes;
        for (std::size_t offset = start; offset < start + part(number).bytes;
             offset += kShadowPageBytes) {
            if (const ByteSet bytes = bytes_in(page_at(region().span, offset)); !bytes.empty())
                visit(offset, bytes);
        }
    }
}

void Footprint::tell(StreamRaces& stream_races) const {
    for_each_page([&](std::size_t offset, const ByteSet& bytes) {
        stream_races.add_page(access_, usage(), offset, bytes);
    });
}

void Footprint::thin_out(std::size_t step) {
    std::sort(covered_.begin(), covered_.end());
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < covered_.size(); ++i) {
        if (i % step == 0 || i + 1 == covered_.size()) kept.push_back(covered_[i]);
    }
    covered_ = std::move(kept);
}

void Footprint::clear() {
    const unsigned shift = std::get<3>(key);
    for (const std::size_t number : covered_) {
        is_covered_[number] = false;
        std::fill(&bits.word_of(UsedBits::unit_of(part(number).begin, shift)),
                  &bits.word_of(UsedBits::unit_of(part(number).end() - 1, shift)) + 1, 0);
    }
    covered_.clear();
}

Footprint& Footprints::find(const Access& access, Usage usage, unsigned shift) {
    std::shared_ptr<Footprint>& own = all_[Footprint::key_of(access, usage, shift)];
    if (!own) own = std::make_shared<Footprint>(access, usage, shift);
    return *own;
}

void Footprints::begin_anew() {
    if (used_.empty()) return;
    const std::size_t count = all_.size();
    for (const std::shared_ptr<Footprint>& footprint : used_) {
        const bool is_only_here = footprint.use_count() == 2;
        if (is_only_here && footprint->bytes_of_bits() <= kMostKeptBytes) {
            footprint->clear();
        } else {
            all_.erase(footprint->key);
        }
    }
    used_.clear();
    if (all_.size() > kMostKeptFootprints) all_.clear();
    if (all_.size() < count) std::fill_n(recent_, kSlots, nullptr);
}

}  // namespace cuda_emu
