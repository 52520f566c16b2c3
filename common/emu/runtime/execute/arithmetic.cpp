// The runtime's part in giving a kernel a GPU's values, and the errors for the casts and shifts
// that get the CPU's. Those are the ones that nvcc/rewriter/operators.h cannot see.
#include <cmath>
#include <cstdint>
#include <string>

#include "../../include/cuda_emu/atomics.h"
#include "../../include/cuda_emu/casts.h"
#include "../../include/cuda_emu/device_library.h"
#include "../base/findings.h"
#include "../base/source_lines.h"
#include "../memory/poison.h"
#include "accesses.h"
#include "keep_floats.h"
#include "thread_pool.h"

namespace cuda_emu {
namespace {

constexpr Kind kUndefinedResult = {kArithmetic.id, "undefined result"};

// What UBSan's checks pass. The layouts are the compilers'.
struct OperandType {
    enum : std::uint16_t { kInteger, kFloating } kind;
    std::uint16_t shape;
    char name[1];

    bool is_signed() const { return shape % 2 != 0; }
    unsigned bits() const { return kind == kInteger ? 1U << (shape / 2U) : shape; }
    // A wider one is passed by its address.
    bool fits_word() const { return kind <= kFloating && bits() <= 64; }
    std::uint64_t low_bits(std::uint64_t x) const { return x & ~std::uint64_t{0} >> (64 - bits()); }
};
struct OperationCheck {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    const OperandType* first;   // of a cast's operand, or of the number that is shifted
    const OperandType* second;  // of a cast's result, or of a shift's count
};

std::string integer_text(const OperandType& type, std::uint64_t value) {
    const unsigned spare = 64 - type.bits();
    return type.is_signed() ? std::to_string(static_cast<std::int64_t>(value << spare) >> spare)
                            : std::to_string(type.low_bits(value));
}

// A loop can make the same mistake millions of times, so the words are put together only once.
template <typename Describe>
void report_value(const OperationCheck& check, const char* fix, Describe describe) {
    static const OperationCheck* last_check = nullptr;
    static const char* last_kernel = nullptr;
    static std::uint64_t* times = nullptr;
    Worker& worker = *running_worker;
    const HooksOff off;
    await_earlier_blocks(worker);
    if (last_check == &check && last_kernel == worker.grid->name) {
        ++*times;
        return;
    }
    const std::string line = text_of(CallSite(0, check.file, static_cast<int>(check.line)));
    const std::string what = running_thread_text(worker) + " " + describe(line);
    times = &report({kUndefinedResult, true, {line, line}, what, fix, 1, worker.grid->name});
    last_check = &check;
    last_kernel = worker.grid->name;
}

struct Converted {
    std::uint64_t on_cpu;
    std::uint64_t on_gpu;
};

// The plain cast is as undefined as the program's, and is here to show what the CPU makes of it.
template <typename Integer, typename Floating>
Converted convert_to(Floating x) {
    const volatile Floating unknown = x;
    return {static_cast<std::uint64_t>(static_cast<Integer>(unknown)),
            static_cast<std::uint64_t>(converted_on_gpu<Integer>(x))};
}

template <typename Floating>
Converted convert(const OperandType& to, Floating x) {
    if (to.bits() == 64)
        return to.is_signed() ? convert_to<std::int64_t>(x) : convert_to<std::uint64_t>(x);
    if (to.bits() == 32)
        return to.is_signed() ? convert_to<std::int32_t>(x) : convert_to<std::uint32_t>(x);
    return to.is_signed() ? convert_to<std::int16_t>(x) : convert_to<std::uint16_t>(x);
}

// Whether poison spoils a result is another check's matter. A local variable's has every bit set.
bool is_from_uninitialized(double x, std::uint64_t operand) {
    const auto as_float = same_bits<std::uint32_t>(static_cast<float>(x));
    return as_float == ~0U || as_float == kPoisonWord ||
           (std::isnan(x) && static_cast<std::uint32_t>(operand) == kPoisonWord);
}

void check_cast(const OperationCheck& check, std::uint64_t operand) {
    const OperandType& from = *check.first;
    const OperandType& to = *check.second;
    if (!from.fits_word() || !to.fits_word() || from.bits() < 32) return;
    const auto single = same_bits<float>(static_cast<std::uint32_t>(operand));
    const double x = from.bits() == 32 ? single : same_bits<double>(operand);
    const Converted got = from.bits() == 32 ? convert(to, single) : convert(to, x);
    if (to.low_bits(got.on_cpu) == to.low_bits(got.on_gpu)) return;
    if (is_from_uninitialized(x, operand)) return;
    report_value(
        check,
        "Clamp the number with fminf and fmaxf first. Or write the cast out with the type's "
        "own name, as in (int)x, which gives a GPU's value here too.",
        [&](const std::string& line) {
            return format(
                "converted %g to %s at %s, where it does not fit: a GPU gives %s, and this CPU %s",
                x, to.name, line.c_str(), integer_text(to, got.on_gpu).c_str(),
                integer_text(to, got.on_cpu).c_str());
        });
}

void check_shift(const OperationCheck& check, std::uint64_t value, std::uint64_t count) {
    const OperandType& type = *check.first;
    if (!type.fits_word() || !check.second->fits_word()) return;
    const bool shifts_all_out = static_cast<std::uint32_t>(count) >= type.bits();
    if (!shifts_all_out || type.low_bits(value) == 0) return;
    report_value(check, "Test the count first, or shift a wider type.",
                 [&](const std::string& line) {
                     return format(
                         "shifted a number of %u bits by %s at %s: a GPU shifts every bit out, and "
                         "this CPU does not",
                         type.bits(), integer_text(*check.second, count).c_str(), line.c_str());
                 });
}

}  // namespace

float printable(float x) { return std::isnan(x) && running_worker != nullptr ? std::fabs(x) : x; }

// Not std::fma for floats: the linker may choose the program's copy of that, which calls this.
float fused(float a, float b, float c) { return fmaf(a, b, c); }
double fused(double a, double b, double c) { return std::fma(a, b, c); }

void require_fused_instructions() {
#ifdef __x86_64__
    __builtin_cpu_init();  // this comes before the compiler's own call
    if (__builtin_cpu_supports("fma")) return;
    refuse_to_run(
        "this program was built on a processor with FMA instructions, and this one has none. "
        "Build it again here, or give nvcc --fmad=false");
#endif
}

}  // namespace cuda_emu

// cuda_emu/library_hooks.h sends two of UBSan's checks here.
extern "C" void cuda_emu_hook_cast(const cuda_emu::OperationCheck* check, std::uint64_t operand) {
    using namespace cuda_emu;
    if (running_worker != nullptr)
        keeping_floats<check_cast, const OperationCheck&>(*check, operand);
}

extern "C" void cuda_emu_hook_shift(const cuda_emu::OperationCheck* check, std::uint64_t value,
                                    std::uint64_t count) {
    using namespace cuda_emu;
    if (running_worker != nullptr)
        keeping_floats<check_shift, const OperationCheck&>(*check, value, count);
}
