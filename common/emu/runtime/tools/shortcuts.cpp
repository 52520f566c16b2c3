#include "shortcuts.h"

#include "../execute/accesses.h"
#include "unset.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kShortcuts = 2048;
Shortcut shortcuts[kShortcuts];

__attribute__((noinline)) void add_read_bytes(Worker& worker, const char* address,
                                              std::size_t bytes, const Shortcut& shortcut) {
    if (shortcut.read_bytes != nullptr)
        shortcut.read_bytes->add(static_cast<std::size_t>(address - shortcut.page), bytes);
    worker.slice.count(address);
}

// A cell's first read since a barrier, of which the other tools need to hear, or one of a written
// cell.
__attribute__((noinline)) void read_with_care(Worker& worker, const char* address,
                                              std::size_t bytes, const Shortcut& shortcut) {
    const RaceShortcut& races = shortcut.races;
    const std::size_t cell = static_cast<std::size_t>(address - shortcut.page) >> races.shift;
    if (races.may_conflict(cell, worker.running) || UnsetMemory::may_be_unset(address, bytes))
        return access_in_kernel(worker, address, bytes, shortcut.code, AccessKind::read);
    Stamp* readers = races.is_over(races.readers[cell]) ? races.readers : races.last_readers;
    if (readers != nullptr) readers[cell] = races.own + worker.running;
    races.instruction->run_by(worker.running, address);
    add_read_bytes(worker, address, bytes, shortcut);
}

}  // namespace

Shortcut& shortcut_at(const void* code, const char* address) {
    const auto page = reinterpret_cast<std::uintptr_t>(address) / kShadowPageBytes;
    return shortcuts[(reinterpret_cast<std::uintptr_t>(code) * 9 + page) % kShortcuts];
}

void observe_read(Worker& worker, const char* address, std::size_t bytes, const void* code) {
    const Shortcut& shortcut = shortcut_at(code, address);
    const auto offset = static_cast<std::size_t>(address - shortcut.page);
    if (shortcut.code != code || shortcut.round != shortcut_round || offset >= shortcut.end ||
        (offset & shortcut.odd_bits) != 0)
        return access_in_kernel(worker, address, bytes, code, AccessKind::read);

    const RaceShortcut& races = shortcut.races;
    if (races.instruction == nullptr) return add_read_bytes(worker, address, bytes, shortcut);
    const std::size_t cell = offset >> races.shift;
    if ((races.writers != nullptr && !races.is_over(races.writers[cell])) ||
        races.is_over(races.readers[cell]))
        return read_with_care(worker, address, bytes, shortcut);
    if (races.last_readers != nullptr) races.last_readers[cell] = races.own + worker.running;
    races.instruction->run_by(worker.running, address);
    worker.slice.count(address);
}

}  // namespace cuda_emu
