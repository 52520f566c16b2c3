// Which bytes nothing has written.
//
// They still hold poison, so anything else needs no second look. That leaves the bytes that were
// given poison's value on purpose. Those are marked if their store is seen, as it is in a sampled
// block. Where stores may have gone unseen, only poison that cannot be chance counts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../execute/observer.h"
#include "../../../memory/poison.h"

namespace cuda_emu {

class UnsetBytes {
  public:
    // The marks of shared memory hold for one block, of those that this host thread runs.
    static void begin_block();

    // Whether none of the bytes has been written.
    bool holds(Region& region, const Span& span) const;
    // The first word that has not been written, or null.
    const char* find(Region& region, const Span& span) const;

    // Counts the bytes as written, whatever they hold.
    void mark(Region& region, const Span& span) const;
    // Whether a store that is done may have left bytes that look unset, and so needs the second.
    static bool looks_unset(const Access& access) { return has_poison(access.span()); }
    __attribute__((noinline)) void mark_stored(const Access& access) const;
    void before_transfer(const Access& source, const Access& destination) const;

  private:
    static bool has_poison(const Span& span) {
        if (span.bytes == kPoisonBytes && place_in_word(span.begin) == 0) {
            // A byte of this is 0 where the word's is poison.
            const auto other =
                static_cast<std::uint32_t>(value_at(span.begin, kPoisonBytes)) ^ kPoisonWord;
            return ((other - 0x01010101U) & ~other & 0x80808080U) != 0;
        }
        for (std::size_t i = 0; i < span.bytes; ++i) {
            if (is_poison(span.begin + i)) return true;
        }
        return false;
    }

    BitWord marks_at(const Region& region, std::size_t offset) const;
    BitWord* marks_of_page(Region& region, std::size_t offset) const;
};

// A part of a cacheable range, around the address, that holds no word of poison. It is empty if the
// address has one. Any worker may call it.
Span part_without_poison(Region& region, const Span& range, char* address);

}  // namespace cuda_emu
