#include "profile.h"

#include <algorithm>

namespace cuda_emu {
namespace {

// An address that is used often is nearly always among the first.
constexpr std::size_t kMostAtomicAddresses = std::size_t{1} << 16U;

void add_to(Traffic& total, const Traffic& more) {
    total.requests += more.requests;
    total.units += more.units;
    total.least_units += more.least_units;
    total.bytes += more.bytes;
}

bool is_on_device(const Access& end) {
    return end.region != nullptr && end.region->space != Space::pinned;
}

}  // namespace

void Counts::add(const Counts& other) {
    for (std::size_t i = 0; i < std::size(kTraffics); ++i) {
        add_to(counters.*kTraffics[i], other.counters.*kTraffics[i]);
        if (other.examples[i].waste() > examples[i].waste() || examples[i].lanes == 0)
            examples[i] = other.examples[i];
    }
    for (auto counter : {&Counters::steps, &Counters::idle_lanes, &Counters::absent_lanes,
                         &Counters::barriers, &Counters::atomics, &Counters::contended_atomics})
        counters.*counter += other.counters.*counter;
    most_atomics_on_one_address =
        std::max(most_atomics_on_one_address, other.most_atomics_on_one_address);
}

void Profile::begin_kernel(const Grid& grid) {
    const std::size_t index = by_body_.try_emplace(grid.body, kernels_.size()).first->second;
    kernel_ = index < kernels_.size() ? &kernels_[index] : &kernels_.emplace_back();
    kernel_->name = grid.name;
    kernel_->mangled_body = grid.mangled_body;
    ++kernel_->launches;
    kernel_->blocks += grid.block_count();
    const unsigned threads = grid.thread_count();
    const std::uint64_t lanes = round_up(threads, kWarpLanes);
    kernel_->warps += grid.block_count() * (lanes / kWarpLanes);
    kernel_->odd_block.keep_worse({threads, grid.block_count() * (lanes - threads)});
    atomics_by_address_ = {};
}

void Profile::end_kernel(bool has_failed) {
    requests.flush();
    if (kernel_ != nullptr && has_failed) ++kernel_->failed_launches;
}

void Profile::barrier(const CallSite& site) {
    requests.flush();
    ++kernel_->barriers[{site.file, site.line}];
    ++recent_.barriers;
}

void Profile::add_transfer(const Access& source, const Access& destination,
                           const StreamWork& work) {
    if (source.address == nullptr || is_on_device(source) == is_on_device(destination)) return;
    const bool is_pageable = source.region == nullptr || destination.region == nullptr;
    for (Counters* counters : {&copies_, &recent_}) {
        (is_on_device(source) ? counters->bytes_to_host : counters->bytes_to_device) +=
            source.bytes;
        if (is_pageable) {
            counters->pageable_bytes += source.bytes;
        } else if (work.timeline->creation != nullptr) {
            counters->overlappable_bytes += source.bytes;
        }
    }
}

void Profile::count_atomic(const Request& request, Counts& counts) {
    const auto lanes = static_cast<unsigned>(__builtin_popcount(request.lanes));
    counts.counters.atomics += lanes;
    recent_.atomics += lanes;
    counts.counters.contended_atomics += lanes - count_addresses(request);
    if (request.is_shared) {
        const Cost cost = cost_of(request, {0, request.bytes});
        recent_.atomic_conflicts += cost.units - cost.least_units;
        return;
    }
    recent_.global_atomics += lanes;
    for_each_lane(request.lanes, [&](unsigned lane) {
        const std::uint64_t address = request.region_start + request.addresses[lane];
        if (atomics_by_address_.size() == kMostAtomicAddresses &&
            atomics_by_address_.count(address) == 0)
            return;
        counts.most_atomics_on_one_address =
            std::max(counts.most_atomics_on_one_address, ++atomics_by_address_[address]);
    });
}

void Profile::count_piece(const Request& request, const Piece& piece, Counts& counts) {
    const std::size_t which = (request.is_shared ? 2 : 0) + (stores(request.kind) ? 1 : 0);
    const Cost cost = cost_of(request, piece);
    const Traffic traffic = {
        1, cost.units, cost.least_units,
        piece.bytes * static_cast<unsigned>(__builtin_popcount(request.lanes))};
    add_to(counts.counters.*kTraffics[which], traffic);
    add_to(recent_.*kTraffics[which], traffic);

    Example& example = counts.examples[which];
    if (example.lanes != 0 && cost.units - cost.least_units <= example.waste()) return;
    example = {cost, piece.bytes, request.lanes, {}};
    for (const std::uint64_t address : request.addresses)
        example.addresses.push_back(address + piece.offset);
}

void Profile::count(std::vector<Request>& all, unsigned warp_lanes) {
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Request& request = all[i];
        if (request.lanes == 0 || !request.is_step) continue;
        const auto [place, is_new] =
            kernel_->places.try_emplace(request.code, kernel_->instructions.size());
        if (is_new) kernel_->instructions.emplace_back(request.code, Counts());
        Counts& counts = kernel_->instructions[place->second].second;

        ++counts.counters.steps;
        counts.counters.idle_lanes += warp_lanes - __builtin_popcount(request.lanes);
        counts.counters.absent_lanes += kWarpLanes - warp_lanes;
        if (request.region == nullptr) continue;
        if (is_atomic(request.kind)) {
            count_atomic(request, counts);
            continue;
        }
        find_pieces(all, i, pieces_);
        for (const Piece& piece : pieces_) count_piece(request, piece, counts);
    }
}

}  // namespace cuda_emu
