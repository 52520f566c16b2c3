#include "unset_bytes.h"

#include <algorithm>
#include <utility>

namespace cuda_emu {
namespace {

// A bit for each byte that is known to have been written.
struct Marks : ShadowPage {
    std::uint64_t block = 0;  // for which those of shared memory hold
    BitWord words[kPageWords] = {};
};

thread_local std::uint64_t block_of_marks = 0;

// One random word in 2^32 equals poison, and a program may store that many. But two in one page are
// no chance, and nor is one at either end of an allocation.
bool is_surely_poison(Region& region, const Span& span) {
    char* first = span.begin - place_in_word(span.begin);
    const Span words = {first, round_up(place_in_word(span.begin) + span.bytes, kPoisonBytes)};
    if (!region.span.holds(words.begin, words.bytes) || !is_all_poison(words)) return false;
    if (words.bytes > kPoisonBytes || region.space == Space::shared ||
        words.begin == region.span.begin || words.end() == region.span.end())
        return true;
    const Span page = page_at(region.span, region.span.offset_of(first));
    open(region, page);
    return find_poison_word(page) != first ||
           find_poison_word({words.end(), page.bytes - page.offset_of(words.end())}) != nullptr;
}

bool is_page_without_poison(Region& region, std::size_t page) {
    std::atomic<BitWord>& known = region.pages_without_poison[page / kWordBits];
    const BitWord bit = BitWord{1} << page % kWordBits;
    if ((known.load(std::memory_order_relaxed) & bit) != 0) return true;
    if (find_poison_word(page_at(region.span, page * kShadowPageBytes)) != nullptr) return false;
    known |= bit;
    return true;
}

// In a page that has poison. A longer search would cost more than it saves.
Span words_without_poison(const Span& range, char* address) {
    constexpr std::size_t kReach = 256;
    const std::size_t own = range.offset_of(address - place_in_word(address));
    Span ahead = {range.begin + own, std::min(kReach, range.bytes - own)};
    if (const char* poison = find_poison_word(ahead)) ahead.bytes = ahead.offset_of(poison);
    const std::size_t before = std::min(kReach, own);
    if (ahead.bytes == 0 || find_poison_word({ahead.begin - before, before}) != nullptr)
        return ahead;
    return {ahead.begin - before, before + ahead.bytes};
}

}  // namespace

void UnsetBytes::begin_block() {
    static std::atomic<std::uint64_t> blocks{0};
    block_of_marks = ++blocks;
}

// The bits for the 64 bytes from this offset on.
BitWord UnsetBytes::marks_at(const Region& region, std::size_t offset) const {
    const auto word_at = [&](std::size_t start) -> BitWord {
        const Marks* marks =
            start < region.span.bytes ? region.initialized_shadow.find<Marks>(start) : nullptr;
        if (marks == nullptr || (region.space == Space::shared && marks->block != block_of_marks))
            return 0;
        return marks->words[start % kShadowPageBytes / kWordBits];
    };
    const std::size_t within = offset % kWordBits;
    if (within == 0) return word_at(offset);
    return word_at(offset) >> within | word_at(offset - within + kWordBits) << (kWordBits - within);
}

BitWord* UnsetBytes::marks_of_page(Region& region, std::size_t offset) const {
    auto& marks = region.initialized_shadow.at<Marks>(offset, region.span.bytes);
    if (region.space == Space::shared &&
        std::exchange(marks.block, block_of_marks) != block_of_marks)
        std::fill_n(marks.words, kPageWords, 0);
    return marks.words;
}

bool UnsetBytes::holds(Region& region, const Span& span) const {
    if (!region.may_be_unset() || !is_all_poison(span) || region.scratch.holds(span.begin))
        return false;
    for (std::size_t done = 0; done < span.bytes; done += kWordBits) {
        const BitWord marks = marks_at(region, region.span.offset_of(span.begin) + done);
        if (marks << (kWordBits - std::min(span.bytes - done, kWordBits)) != 0) return false;
    }
    return !region.has_unseen_stores || is_surely_poison(region, span);
}

const char* UnsetBytes::find(Region& region, const Span& span) const {
    if (!region.may_be_unset()) return nullptr;
    Span rest = span;
    while (char* word = find_poison_word(rest)) {
        if (holds(region, {word, kPoisonBytes})) return word;
        rest = {word + kPoisonBytes, span.bytes - span.offset_of(word) - kPoisonBytes};
    }
    return nullptr;
}

void UnsetBytes::mark(Region& region, const Span& span) const {
    if (!region.may_be_unset()) return;
    const auto mark_in_page = [&](std::size_t offset, std::size_t bytes) {
        BitWord* words = marks_of_page(region, offset);
        if (bytes == kShadowPageBytes)
            return static_cast<void>(std::fill_n(words, kPageWords, ~BitWord{0}));
        for_each_word(offset, bytes, [&](std::size_t word, BitWord bits) { words[word] |= bits; });
    };
    for_each_page(region.span.offset_of(span.begin), span.bytes, mark_in_page);
}

// A whole word of poison within a wider value was copied from a member that has not been written.
void UnsetBytes::mark_stored(const Access& access) const {
    for (std::size_t done = 0; done < access.bytes; done += kPoisonBytes) {
        const Span part = {access.address + done, std::min(kPoisonBytes, access.bytes - done)};
        if (has_poison(part) && (access.bytes <= kPoisonBytes || find_poison_word(part) == nullptr))
            mark(*access.region, part);
    }
}

// A copy passes on which bytes are set, even to a variable or to managed or pinned memory.
void UnsetBytes::before_transfer(const Access& source, const Access& destination) const {
    Region& region = *destination.region;
    if (!region.may_be_unset() && source.region != nullptr &&
        find(*source.region, source.span()) != nullptr) {
        region.has_copy_of_unset = true;
        ++region.times_unset;
        mark(region, region.span);
        if (region.host_may_touch()) region.has_unseen_stores = true;
        region.forget_pages_without_poison();
    }
    if (!region.may_be_unset()) return;
    if (source.region == nullptr || !source.region->may_be_unset())
        return mark(region, destination.span());
    // Such a copy moves bytes to other places in their words, where poison is another value.
    const bool shifts = place_in_word(source.address) != place_in_word(destination.address);
    if (shifts) return mark(region, destination.span());
    if (source.region->has_unseen_stores) region.has_unseen_stores = true;

    std::size_t from = source.offset();
    const auto copy_in_page = [&](std::size_t start, std::size_t bytes) {
        const std::size_t page = start / kShadowPageBytes;
        if (!region.pages_without_poison.empty())
            region.pages_without_poison[page / kWordBits] &= ~(BitWord{1} << page % kWordBits);
        BitWord* words = marks_of_page(region, start);
        for_each_word(start, bytes, [&](std::size_t word, BitWord bits) {
            const BitWord copied = marks_at(*source.region, from) << __builtin_ctzll(bits);
            if ((words[word] & bits & ~copied) != 0) ++region.times_unset;
            words[word] = (words[word] & ~bits) | (copied & bits);
            from += static_cast<std::size_t>(__builtin_popcountll(bits));
        });
    };
    for_each_page(destination.offset(), destination.bytes, copy_in_page);
}

Span part_without_poison(Region& region, const Span& range, char* address) {
    if (region.pages_without_poison.empty() || !region.may_be_unset()) return range;
    const auto page_of = [&](const char* byte) {
        return region.span.offset_of(byte) / kShadowPageBytes;
    };
    const std::size_t first = page_of(range.begin);
    const std::size_t last = page_of(range.end() - 1);
    const auto* known = region.pages_without_poison.data();
    if (std::all_of(known + first / kWordBits, known + last / kWordBits + 1,
                    [](BitWord pages) { return pages == ~BitWord{0}; }))
        return range;

    open(region, page_at(region.span, first * kShadowPageBytes));
    open(region, page_at(region.span, last * kShadowPageBytes));
    if (!is_page_without_poison(region, page_of(address)))
        return words_without_poison(range, address);
    return pages_around(region.span, range, address,
                        [&](std::size_t page) { return is_page_without_poison(region, page); });
}

}  // namespace cuda_emu
