// The map of all memory that a device can reach.
//
// Each allocation has its own pages, between wide margins that nothing may touch. Device memory is
// closed, its pages forbidden, except while a command uses it, so host code that touches it faults.
// It is opened chunk by chunk, so that a small use of a large buffer is cheap. Freed memory stays
// on the map for a while, so that its use can be named.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "../../include/cuda_emu/launch.h"
#include "../base/span.h"
#include "../base/stream_order.h"
#include "arrays.h"
#include "poison.h"
#include "shadow.h"

namespace cuda_emu {

// The number of a read of uninitialized memory, which stands for it in all that it has tainted.
using Cause = std::uint16_t;
inline constexpr Cause kNoCause = 0;

inline constexpr std::size_t kChunkBytes = std::size_t{64} << 10U;
enum class Chunk : std::uint8_t { fresh, closed, open };

struct Region {
    std::uint64_t serial = 0;  // no other allocation, variable or registered range has had it
    Span span;
    Space space = Space::device;
    int device = 0;
    std::string name;  // "the __device__ variable 'x'", "the cudaMalloc at main.cu:12"
    bool freed = false;

    // Of an allocation.
    Span mapping;                            // with the margins
    Span pages;                              // without them
    bool guarded = false;                    // the margins and the closed chunks are forbidden
    std::vector<std::atomic<Chunk>> chunks;  // of device memory, from the start of `pages`

    std::size_t open_runs = 0;  // since it was last closed

    // What is known of device memory until it is opened again. See tools/repeats/snapshot.h.
    std::weak_ptr<const std::string> copy;         // of its bytes
    std::shared_ptr<const std::string> owed;       // the bytes that it gets then
    std::optional<char> fill;                      // the value of them all
    std::weak_ptr<const std::string> last_filled;  // a copy from a time when all were one

    ArrayShape array;

    // Of a variable. See variables.h.
    const char* identifier = nullptr;
    Shape shape;
    bool is_variable = false;  // in global memory
    bool read_only = false;
    bool address_known = false;  // from cudaGetSymbolAddress
    bool shows_device_value = false;
    std::string first_value;
    std::vector<std::string> values;  // by device

    // What the tools remember.
    std::uint64_t found_in_version = 0;  // of the check for bounds
    Shadow race_shadow;
    std::uint64_t read_phase = 0;   // of shared memory: the times of the barriers before the latest
    std::uint64_t store_phase = 0;  // read and the latest store
    std::unique_ptr<Shadow[]> trial_shadows;  // the same for each worker of a trial
    Shadow wait_shadow;
    std::vector<std::shared_ptr<const StreamWork>> users;  // at least the last of each stream
    std::shared_ptr<const StreamWork> birth;               // of a cudaMallocAsync

    // For the check of uninitialized memory.
    Shadow initialized_shadow;
    std::vector<std::atomic<BitWord>> pages_without_poison;  // as far as known
    std::uint64_t times_unset = 0;    // by a copy, in bytes that were known to have been written
    bool has_copy_of_unset = false;   // though it started with a value
    Span scratch;                     // of shared memory: see SharedMemory::add_scratch
    Relaxed<bool> has_unseen_stores;  // by blocks that were not sampled
    Shadow taint_shadow;
    Relaxed<std::size_t> tainted_pages;
    Relaxed<Cause> skipped_store;  // a read that kept a kernel from a store, which may belong here
    Relaxed<Cause> deciding_read;  // such a read of this region

    bool has_taint() const { return tainted_pages > 0 || skipped_store != kNoCause; }
    bool is_allocation() const { return mapping.bytes > 0; }
    bool is_array() const { return array.extent.width > 0; }
    bool host_may_touch() const { return space == Space::managed || space == Space::pinned; }
    bool starts_uninitialized() const { return !host_may_touch() && !is_variable; }
    bool may_be_unset() const { return starts_uninitialized() || has_copy_of_unset; }
    void forget_pages_without_poison() {
        pages_without_poison =
            std::vector<std::atomic<BitWord>>(span.bytes / kShadowPageBytes / kWordBits + 1);
    }
};

// The workers of a thread pool hold this to change a map or a tool's records, and to search a map.
inline std::mutex memory_mutex;

// Regions that do not overlap, by the first byte of their memory or margins.
using RegionMap = std::map<const char*, Region>;
Region* find_in(RegionMap& regions, const void* address);

// The allocation, variable or registered range whose memory or margins hold the address, or null.
Region* find_region(const void* address);
// All the addresses around this one for which find_region gives the same answer.
Span surroundings_of(const void* address);

std::vector<Region*> changeable_variables();

std::size_t device_memory_bytes();

// On the current device. Null if there is no room.
Region* allocate(Space space, std::size_t bytes, std::string name);
Region& adopt(Space space, Span span, std::string name);
void release(Region& region);
void release_all(int device);
// The variables and registered ranges there.
void release_within(const Span& span);

// The regions that have been opened or noted since the list was cleared, some more than once.
std::vector<Region*>& used_regions();
// How many have been released so far.
std::uint64_t count_releases();

// It takes memory_mutex.
void open_chunks(Region& region, const Span& part);
void close_chunks();

inline void open(Region& region, const Span& part) {
    if (region.chunks.empty()) return;
    const std::size_t first = region.pages.offset_of(part.begin) / kChunkBytes;
    const std::size_t last = region.pages.offset_of(part.end() - 1) / kChunkBytes;
    if (last - first > 1 || region.chunks[first] != Chunk::open ||
        region.chunks[last] != Chunk::open)
        open_chunks(region, part);
}

// Counts the changes after which an access by host code may need a second look. While it is 0 none
// does, and while it stays the same an address that was harmless still is.
inline std::atomic<std::uint64_t> host_watch_version{0};

// Set while some host code does not even look at that count.
inline std::atomic<void (*)()> host_cache_flusher{nullptr};

inline void flush_host_cache() {
    if (host_cache_flusher == nullptr) return;
    if (const auto closer = host_cache_flusher.exchange(nullptr)) closer();
}

inline void change_host_watch() {
    ++host_watch_version;
    flush_host_cache();
}

}  // namespace cuda_emu
