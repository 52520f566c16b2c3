#include "profile.h"

#include <algorithm>

namespace cuda_emu {
namespace {

// An address that is used often is nearly always among the first.
constexpr std::size_t kMostAtomicAddresses = std::size_t{1} << 16U;

void add_to(Traffic& total, const Traffic& more, std::uint64_t times = 1) {
    total.requests += times * more.requests;
    total.units += times * more.units;
    total.least_units += times * more.least_units;
    total.bytes += times * more.bytes;
}

// All but those of copies.
void add_to(Counters& total, const Counters& more, std::uint64_t times = 1) {
    for (auto traffic : kTraffics) add_to(total.*traffic, more.*traffic, times);
    for (auto counter : {&Counters::steps, &Counters::idle_lanes, &Counters::absent_lanes,
                         &Counters::barriers, &Counters::atomics, &Counters::contended_atomics,
                         &Counters::global_atomics, &Counters::atomic_conflicts})
        total.*counter += times * more.*counter;
}

bool is_on_device(const Access& end) {
    return end.region != nullptr && end.region->space != Space::pinned;
}

}  // namespace

void Counts::add(const Counts& other, std::uint64_t times) {
    add_to(counters, other.counters, times);
    for (std::size_t i = 0; i < std::size(kTraffics); ++i) {
        if (other.examples[i].waste() > examples[i].waste() || examples[i].lanes == 0)
            examples[i] = other.examples[i];
    }
    if (other.most_atomics_on_one_address <= most_atomics_on_one_address) return;
    most_atomics_on_one_address = other.most_atomics_on_one_address;
    is_that_of_several_blocks = other.is_that_of_several_blocks;
}

Counts& CodeCounts::at(const void* code) {
    const auto [place, is_new] = places.try_emplace(code, instructions.size());
    if (is_new) instructions.emplace_back(code, Counts());
    return instructions[place->second].second;
}

void CodeCounts::add(const CodeCounts& other, std::uint64_t times) {
    for (const auto& [code, counts] : other.instructions) at(code).add(counts, times);
    for (const auto& [site, count] : other.barriers) barriers[site] += times * count;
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
    if (!atomics_by_address_.empty()) atomics_by_address_ = {};
    weighings_ = blocks_weighed_ = 0;
}

void Profile::weigh_blocks(std::uint64_t times) {
    requests.flush();
    launch_.code.add(unweighed_.code, times);
    add_to(launch_.totals, unweighed_.totals, times);
    launch_.is_estimate |= times > 1;
    unweighed_ = {};
    ++weighings_;
    blocks_weighed_ += times;
}

LaunchCounts Profile::end_kernel(bool has_failed) {
    if (kernel_ == nullptr) return {};
    const double scale = static_cast<double>(blocks_weighed_) /
                         static_cast<double>(std::max<std::uint64_t>(weighings_, 1));
    weigh_blocks(1);
    for (auto& [code, counts] : launch_.code.instructions) {
        if (launch_.is_estimate && counts.is_that_of_several_blocks) {
            counts.most_atomics_on_one_address = static_cast<std::uint64_t>(
                scale * static_cast<double>(counts.most_atomics_on_one_address));
        }
    }
    add_to_kernel(launch_);
    if (has_failed) ++kernel_->failed_launches;
    return std::exchange(launch_, {});
}

void Profile::add_to_kernel(const LaunchCounts& counts) {
    kernel_->code.add(counts.code, 1);
    kernel_->estimated_launches += counts.is_estimate ? 1 : 0;
    add_to(recent_, counts.totals);
}

void Profile::repeat(const Grid& grid, const LaunchCounts& counts) {
    begin_kernel(grid);
    add_to_kernel(counts);
}

void Profile::interrupt() {
    is_interrupted_ = true;
    if (kernel_ != nullptr) ++kernel_->interrupted_launches;
    end_kernel(false);
}

void Profile::barrier(const CallSite& site) {
    requests.flush();
    ++unweighed_.code.barriers[{site.file, site.line}];
    ++unweighed_.totals.barriers;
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
    unweighed_.totals.atomics += lanes;
    counts.counters.contended_atomics += lanes - count_addresses(request);
    if (request.is_shared) {
        const Cost cost = cost_of(request, {0, request.bytes});
        unweighed_.totals.atomic_conflicts += cost.units - cost.least_units;
        return;
    }
    unweighed_.totals.global_atomics += lanes;
    for_each_lane(request.lanes, [&](unsigned lane) {
        const std::uint64_t address = request.region_start + request.addresses[lane];
        if (atomics_by_address_.size() == kMostAtomicAddresses &&
            atomics_by_address_.count(address) == 0)
            return;
        AtomicAddress& own =
            atomics_by_address_.try_emplace(address, AtomicAddress{0, weighings_}).first->second;
        if (++own.count <= counts.most_atomics_on_one_address) return;
        counts.most_atomics_on_one_address = own.count;
        counts.is_that_of_several_blocks = own.first_weighing != weighings_;
    });
}

void Profile::count_piece(const Request& request, const Piece& piece, Counts& counts) {
    const std::size_t which = (request.is_shared ? 2 : 0) + (stores(request.kind) ? 1 : 0);
    const Cost cost = cost_of(request, piece);
    const Traffic traffic = {
        1, cost.units, cost.least_units,
        piece.bytes * static_cast<unsigned>(__builtin_popcount(request.lanes))};
    add_to(counts.counters.*kTraffics[which], traffic);
    add_to(unweighed_.totals.*kTraffics[which], traffic);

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
        Counts& counts = unweighed_.code.at(request.code);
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
