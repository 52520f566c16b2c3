// Which bytes of a page each piece of a stream's work has used, kept until the host has waited for
// that work or later work has taken its place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "../../base/stream_order.h"
#include "../../execute/observer.h"
#include "../../memory/shadow.h"

namespace cuda_emu {

enum class Usage : std::uint8_t {
    read,
    poll,  // through volatile, or an atomic that changed nothing
    write,
    rewrite,  // of the value that was there
    atomic,
};
inline constexpr std::size_t kUsages = 5;

constexpr bool writes(Usage usage) { return usage >= Usage::write; }
constexpr bool writes_plainly(Usage usage) { return writes(usage) && usage != Usage::atomic; }

inline Usage usage_of(const Access& access) {
    if (access.kind == AccessKind::read) return Usage::read;
    if (access.kind == AccessKind::volatile_read) return Usage::poll;
    if (is_atomic(access.kind)) return access.changed ? Usage::atomic : Usage::poll;
    return access.changed ? Usage::write : Usage::rewrite;
}

// A block's shared memory is its own. So, for all that the tools know, is a kernel's heap.
inline bool is_seen_by_streams(const Region& region) {
    return region.space != Space::shared && region.space != Space::heap;
}

// A set of the bytes of a page.
class ByteSet {
  public:
    void add(std::size_t offset, std::size_t bytes) {
        if (bytes == kShadowPageBytes) {  // as for most pages of a copy
            std::memset(words_, 0xFF, sizeof words_);
            used_words_ = ~BitWord{0};
            return;
        }
        for_each_word(offset, bytes, [&](std::size_t word, BitWord bits) {
            words_[word] |= bits;
            used_words_ |= BitWord{1} << word;
        });
    }
    void add(const ByteSet& other) {
        for (std::size_t word = 0; word < kPageWords; ++word) words_[word] |= other.words_[word];
        used_words_ |= other.used_words_;
    }
    void remove(const ByteSet& other) {
        for_each_common_word(other, [&](std::size_t word) {
            words_[word] &= ~other.words_[word];
            if (words_[word] == 0) used_words_ &= ~(BitWord{1} << word);
        });
    }

    bool empty() const { return used_words_ == 0; }
    bool holds_any(std::size_t offset, std::size_t bytes) const {
        BitWord found = 0;
        for_each_word(offset, bytes,
                      [&](std::size_t word, BitWord bits) { found |= words_[word] & bits; });
        return found != 0;
    }

    struct Overlap {
        std::size_t first = 0;
        std::size_t bytes = 0;
    };
    Overlap overlap(const ByteSet& other) const {
        Overlap found;
        for_each_common_word(other, [&](std::size_t word) {
            const BitWord both = words_[word] & other.words_[word];
            if (both == 0) return;
            if (found.bytes == 0) found.first = word * kWordBits + __builtin_ctzll(both);
            found.bytes += static_cast<std::size_t>(__builtin_popcountll(both));
        });
        return found;
    }

  private:
    template <typename Visit>
    void for_each_common_word(const ByteSet& other, const Visit& visit) const {
        for (BitWord rest = used_words_ & other.used_words_; rest != 0; rest &= rest - 1)
            visit(static_cast<std::size_t>(__builtin_ctzll(rest)));
    }

    static_assert(kPageWords == kWordBits);
    BitWord used_words_ = 0;
    BitWord words_[kPageWords] = {};
};

struct StreamAccess {
    std::shared_ptr<const StreamWork> work;
    const void* code = nullptr;     // the instruction, or null for a copy
    std::size_t element_bytes = 0;  // 0 for a copy
    int copy = 0;  // each device has its own of a __device__ or __constant__ variable
    Usage usage = Usage::read;
    bool is_fenced = false;       // its kernel has a fence, and so may hold a lock
    bool is_near_atomic = false;  // its kernel has an atomic on this page, which a read may serve
    ByteSet bytes;
};

struct AccessedPage : ShadowPage {
    std::vector<std::unique_ptr<StreamAccess>> settled;
    std::vector<std::unique_ptr<StreamAccess>> fresh;  // of the running command
};

// "at main.cu:7, kernel 'add' (launched at main.cu:20) in stream 1 (created at main.cu:12)"
std::string text_of(const StreamWork& work, const void* code);
std::string line_of(const StreamWork& work, const void* code);
const char* verb_for(Usage usage);

}  // namespace cuda_emu
