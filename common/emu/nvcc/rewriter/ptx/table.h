// The PTX instructions that the emulator has, and the C++ that each becomes.
#pragma once

#include <string_view>

namespace rewriter::ptx {

// One form of an instruction. Lists are split at spaces, and kGroups explains a word in capitals.
//
// `code` calls an intrinsic, or a function of cuda_emu/ptx.h. After `=` its result goes to the
// first operand, and after `==` its results do, as in `{a, b}` or `a|p`. In it stand:
//
//     $1        the second operand, as the instruction's first type. A letter after the digit asks
//               for something else, and a `?` after that makes the operand optional:
//                   u  the second type     w  32 bits     l  64 bits     p  a predicate
//                   r  its registers as they are          m  the same, as a fragment for mma
//                   a  a pointer into the instruction's space        s  one into shared memory
//                   d  one into global memory       g  a generic pointer       _  nothing
//     $T to $W  the types          $L  the first, or the vector of it that .v2 or .v4 asks for
//     $M        the modifiers      $C  the outcomes for which a comparison holds
//     $K        a product's shape  $N  how many registers the first operand has
//     $S        the call site      $B  whether the space is shared memory
struct Form {
    std::string_view name;  // with the modifiers that it must have; `a|b` stands for either
    std::string_view options;
    std::string_view types;  // a list for each, with a slash between them
    std::string_view code;
    bool is_for_libraries = false;
};

struct Named {
    std::string_view name;
    std::string_view meaning;
};

inline constexpr Named kGroups[] = {
    {"INTEGER", "s16 s32 s64 u16 u32 u64"},
    {"WORD", "s32 s64 u32 u64"},
    {"BITS", "b16 b32 b64"},
    {"BYTE", "b8 s8 u8"},
    {"REAL", "f32 f64"},
    {"HALF", "f16 bf16 f16x2 bf16x2"},
    {"NUMBER", "s8 u8 s16 s32 s64 u16 u32 u64 f16 bf16 f32 f64"},
    {"ROUND", "rn rz rm rp"},
    {"COMPARE", "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan"},
    {"SPACE", "global shared local const"},
    {"SCOPE", "cta cluster gpu sys"},
    {"ORDER", "relaxed acquire release acq_rel"},
    {"CACHE", "weak ca cg cs lu cv wb wt nc L1 L2"}};

inline constexpr std::string_view kTypes =
    "pred b8 b16 b32 b64 b128 s8 s16 s32 s64 u8 u16 u32 u64 f16 bf16 f16x2 bf16x2 tf32 f32 f64 "
    "e4m3 "
    "e5m2 e4m3x2 e5m2x2";

// Less is 1, equal 2, greater 4, and unordered 8.
inline constexpr Named kComparisons[] = {
    {"eq", "2"},  {"ne", "5"},   {"lt", "1"},   {"le", "3"},   {"gt", "4"},   {"ge", "6"},
    {"lo", "1"},  {"ls", "3"},   {"hi", "4"},   {"hs", "6"},   {"equ", "10"}, {"neu", "13"},
    {"ltu", "9"}, {"leu", "11"}, {"gtu", "12"}, {"geu", "14"}, {"num", "7"},  {"nan", "8"}};

// Besides %tid.x and its kin.
inline constexpr Named kSpecialRegisters[] = {
    {"%laneid", "::cuda_emu::lane()"},
    {"%warpid", "::cuda_emu::ptx::warp_number()"},
    {"%nwarpid", "64U"},
    {"%smid", "::cuda_emu::ptx::multiprocessor_number()"},
    {"%nsmid", "::cuda_emu::ptx::multiprocessor_count()"},
    {"%lanemask_eq", "(1U << ::cuda_emu::lane())"},
    {"%lanemask_lt", "(~(~0U << ::cuda_emu::lane()))"},
    {"%lanemask_le", "(~(~1U << ::cuda_emu::lane()))"},
    {"%lanemask_gt", "(~1U << ::cuda_emu::lane())"},
    {"%lanemask_ge", "(~0U << ::cuda_emu::lane())"},
    {"%clock", "::clock64()"},
    {"%clock_hi", "(::clock64() >> 32)"},
    {"%clock64", "::clock64()"},
    {"%globaltimer", "::clock64()"},
    {"%globaltimer_lo", "::clock64()"},
    {"%globaltimer_hi", "(::clock64() >> 32)"},
    {"%dynamic_smem_size", "::cuda_emu::dynamic_shared_bytes()"},
    {"WARP_SZ", "32"}};
inline constexpr Named kIndexRegisters[] = {{"%tid.", "::threadIdx."},
                                            {"%ntid.", "::blockDim."},
                                            {"%ctaid.", "::blockIdx."},
                                            {"%nctaid.", "::gridDim."}};

// clang-format off
inline constexpr Form kForms[] = {
    // Moves. The translator adds .pack or .unpack where it sees braces.
    {"mov", "", "pred BITS b128 INTEGER REAL", "=same($1)"},
    {"mov.pack", "", "BITS b128", "=packed<$T>($1r)"},
    {"mov.unpack", "", "BITS b128", "==unpacked<$N>($1)"},
    {"selp", "", "BITS INTEGER REAL", "=select($1, $2, $3p)"},
    {"slct", "ftz", "BITS INTEGER REAL/s32 f32", "=select_by_sign<$M>($1, $2, $3u)"},
    {"setp.COMPARE", "and or xor ftz", "BITS INTEGER REAL f16 bf16", "==compare<$M>($C, $1, $2, $3p?)"},
    {"set.COMPARE", "and or xor ftz", "u32 s32 f32/BITS INTEGER REAL", "=compare_to_number<$M, $T>($C, $1u, $2u, $3p?)"},

    // Integers.
    {"add", "sat cc", "INTEGER", "=add<$M>($1, $2)"},
    {"sub", "sat cc", "INTEGER", "=subtract<$M>($1, $2)"},
    {"addc", "cc", "WORD", "=add<$M>($1, $2, ::cuda_emu::carry_flag())"},
    {"subc", "cc", "WORD", "=subtract<$M>($1, $2, ::cuda_emu::carry_flag())"},
    {"mul.lo|hi|wide", "", "INTEGER", "=multiply<$M>($1, $2)"},
    {"mad.lo|hi|wide", "sat cc", "INTEGER", "=multiply_add<$M>($1, $2, $3l)"},
    {"madc.lo|hi", "cc", "WORD", "=multiply_add<$M>($1, $2, $3, ::cuda_emu::carry_flag())"},
    {"mul24.lo|hi", "", "s32 u32", "=multiply_24<$M>($1, $2)"},
    {"mad24.lo|hi", "sat", "s32 u32", "=multiply_24<$M>($1, $2, $3)"},
    {"div", "", "INTEGER", "=quotient($1, $2)"},
    {"rem", "", "INTEGER", "=rest($1, $2)"},
    {"abs", "", "s16 s32 s64", "=magnitude($1)"},
    {"neg", "", "s16 s32 s64", "=negated($1)"},
    {"min", "", "INTEGER", "=least($1, $2)"},
    {"max", "", "INTEGER", "=greatest($1, $2)"},
    {"sad", "", "s32", "=__sad($1, $2, $3w)"},
    {"sad", "", "u32", "=__usad($1, $2, $3)"},
    {"dp4a", "", "s32 u32/s32 u32", "=dot<$M, unsigned char>($1, $2u, $3w)"},
    {"dp2a.lo|hi", "", "s32 u32/s32 u32", "=dot<$M, unsigned short>($1, $2u, $3w)"},
    {"vadd.add", "", "s32 u32/s32 u32/s32 u32", "=add_three($1w, $2w, $3w)"},
    {"vabsdiff4.add", "", "u32/u32/u32", "=add_three(::__vsadu4($1, $2), $3, 0)"},
    {"vshl.clamp.add", "", "u32/u32/u32", "=shift_left_and_add($1, $2, $3)"},
    {"vshr.clamp.add", "", "u32/u32/u32", "=shift_right_and_add($1, $2, $3)"},

    // Bits.
    {"and", "", "pred BITS", "=both($1, $2)"},
    {"or", "", "pred BITS", "=either($1, $2)"},
    {"xor", "", "pred BITS", "=differing($1, $2)"},
    {"not", "", "BITS", "=same(~$1)"},
    {"not", "", "pred", "=same(!$1)"},
    {"cnot", "", "BITS", "=same($1 == 0)"},
    {"lop3", "", "b32", "=logic_of_three($1, $2, $3, $4)"},
    {"shl", "", "BITS", "=shift_left($1, $2w)"},
    {"shr", "", "BITS INTEGER", "=shift_right($1, $2w)"},
    {"shf.l|r.clamp|wrap", "", "b32", "=funnel_shift<$M>($1, $2, $3)"},
    {"prmt", "", "b32", "=permute($1, $2, $3)"},
    {"popc", "", "b32 b64", "=__popcll($1)"},
    {"clz", "", "b32", "=__clz($1)"},
    {"clz", "", "b64", "=__clzll($1)"},
    {"brev", "", "b32", "=__brev($1)"},
    {"brev", "", "b64", "=__brevll($1)"},
    {"fns", "", "b32", "=__fns($1, $2, $3)"},
    {"bfind", "shiftamt", "WORD", "=find_bit<$M>($1)"},
    {"bfe", "", "WORD", "=extract_bits($1, $2w, $3w)"},
    {"bfi", "", "b32 b64", "=insert_bits($1, $2, $3w, $4w)"},
    {"bmsk.clamp|wrap", "", "b32", "=bit_mask<$M>($1, $2)"},
    {"szext.clamp|wrap", "", "s32 u32", "=extend<$M>($1, $2w)"},

    // Floats.
    {"add", "ROUND ftz sat", "REAL HALF", "=float_add<$M>($1, $2)"},
    {"sub", "ROUND ftz sat", "REAL HALF", "=float_subtract<$M>($1, $2)"},
    {"mul", "ROUND ftz sat", "REAL HALF", "=float_multiply<$M>($1, $2)"},
    {"fma|mad.ROUND", "ftz sat relu", "REAL HALF", "=float_multiply_add<$M>($1, $2, $3)"},
    {"div.ROUND|full", "ftz", "REAL", "=float_quotient<$M>($1, $2)"},
    {"div.approx", "ftz", "f32", "=approximate_quotient<$M>($1, $2)"},
    {"rcp.ROUND|approx", "ftz", "REAL", "=float_quotient<$M, $T>(1, $1)"},
    {"sqrt.ROUND|approx", "ftz", "REAL", "=square_root<$M>($1)"},
    {"rsqrt.approx", "ftz", "REAL", "=reciprocal_root<$M>($1)"},
    {"sin.approx", "ftz", "f32", "=sine<$M>($1)"},
    {"cos.approx", "ftz", "f32", "=cosine<$M>($1)"},
    {"lg2.approx", "ftz", "f32", "=logarithm<$M>($1)"},
    {"ex2.approx", "ftz", "f32 HALF", "=power_of_2<$M>($1)"},
    {"tanh.approx", "", "f32 HALF", "=hyperbolic_tangent<$M>($1)"},
    {"abs", "ftz", "REAL HALF", "=float_magnitude<$M>($1)"},
    {"neg", "ftz", "REAL HALF", "=float_negated<$M>($1)"},
    {"min", "ftz NaN", "REAL HALF", "=float_limit<$M, false>($1, $2)"},
    {"max", "ftz NaN", "REAL HALF", "=float_limit<$M, true>($1, $2)"},
    {"copysign", "", "REAL", "=with_sign_of($1, $2)"},
    {"testp.finite|infinite|number|notanumber|normal|subnormal", "", "REAL", "=is_of_class<$M>($1)"},

    // Conversions.
    {"cvt", "ROUND rni rzi rmi rpi ftz sat", "NUMBER/NUMBER", "=convert<$M, $T>($1u)"},
    {"cvt.rn|rz", "relu satfinite", "f16 bf16/f32", "=convert<$M, $T>($1u)"},
    {"cvt.rn|rz", "relu satfinite", "f16x2 bf16x2 e4m3x2 e5m2x2/f32", "=convert_pair<$M, $T>($1u, $2u)"},
    {"cvt.rn.satfinite", "relu", "e4m3x2 e5m2x2/f16x2", "=convert<$M, $T>($1u)"},
    {"cvt.rn", "relu", "f16x2/e4m3x2 e5m2x2", "=convert<$M, $T>($1u)"},
    {"cvt.rna|rn|rz", "relu", "tf32/f32", "=convert_to_tf32<$M>($1u)"},
    {"cvt.pack.sat", "", "s16 u16/s32", "=convert_and_pack<$T>($1u, $2u)"},
    {"cvt.pack.sat", "", "s8 u8/s32/b32", "=convert_and_pack<$T>($1u, $2u, $3w)"},

    // Addresses.
    {"cvta.to.shared", "", "u32 u64", "=__cvta_generic_to_shared($1g)"},
    {"cvta.shared", "", "u32 u64", "=same($1s)"},
    {"cvta.global|local|const", "to", "u64", "=same($1)"},
    {"isspacep.global", "", "", "=__isGlobal($1g)"},
    {"isspacep.shared", "", "", "=__isShared($1g)"},
    {"isspacep.const", "", "", "=__isConstant($1g)"},
    {"isspacep.local", "", "", "=__isLocal($1g)"},

    // Memory.
    {"ld|ldu", "SPACE CACHE SCOPE volatile relaxed acquire mmio v2 v4", "BYTE BITS b128 INTEGER REAL", "=load<$M, $L>($1a)"},
    {"st", "SPACE CACHE SCOPE volatile relaxed release mmio v2 v4", "BYTE BITS b128 INTEGER REAL", "store<$M>($0a, $1)"},
    {"atom.add", "SPACE SCOPE ORDER L2 noftz v2 v4", "WORD REAL HALF", "=atomic<$M>($1a, $2)"},
    {"red.add", "SPACE SCOPE ORDER L2 noftz v2 v4", "WORD REAL HALF", "atomic<$M>($0a, $1)"},
    {"atom.min|max|and|or|xor|exch|inc|dec", "SPACE SCOPE ORDER L2", "WORD b32 b64", "=atomic<$M>($1a, $2)"},
    {"red.min|max|and|or|xor|inc|dec", "SPACE SCOPE ORDER L2", "WORD b32 b64", "atomic<$M>($0a, $1)"},
    {"atom.cas", "SPACE SCOPE ORDER", "BITS", "=swap_if_equal<$M>($1a, $2, $3)"},
    {"membar.cta|gl|sys", "", "", "order_memory<$M>()"},
    {"fence.SCOPE", "sc acq_rel acquire release", "", "order_memory<$M>()"},
    {"fence.proxy|mbarrier_init", "async alias global shared release cluster", "", "nothing()"},
    {"prefetch|prefetchu", "SPACE L1 L2", "", "nothing($0_)"},
    {"discard|applypriority", "global L2", "", "nothing($0_, $1_)"},
    {"createpolicy", "fractional range cvt global L2", "b64", "=nothing($1_?, $2_?, $3_?)"},

    // Asynchronous copies.
    {"cp.async.ca|cg.shared.global", "L2", "", "begin_copy($0s, $1d, $2w, $3r?)"},
    {"cp.async.commit_group", "", "", "__pipeline_commit()"},
    {"cp.async.wait_group", "", "", "__pipeline_wait_prior($0w)"},
    {"cp.async.wait_all", "", "", "end_all_copies()"},
    {"cp.async.mbarrier.arrive", "noinc shared", "b64", "arrive_after_copies<$M>($0a)"},
    {"cp.async.bulk.shared.global.mbarrier", "L2", "", "copy_in_bulk($0s, $1d, $2w, $3s)", true},

    // Barriers.
    {"bar.warp.sync", "", "", "__syncwarp($0w, $S)"},
    {"bar|barrier.sync", "cta aligned", "", "meet_block($0w, $S)"},
    {"bar|barrier.sync", "cta aligned", "", "meet_some($0w, $1w, true, $S)"},
    {"bar|barrier.arrive", "cta aligned", "", "meet_some($0w, $1w, false, $S)"},
    {"bar|barrier.red.popc|and|or", "cta aligned", "u32 pred", "=vote_in_block<$M>($1w, $2p, $S)"},
    {"bar|barrier.red.popc|and|or", "cta aligned", "u32 pred", "=vote_among_some<$M>($1w, $2w, $3p, $S)"},
    {"mbarrier.init", "shared", "b64", "start_barrier($0a, $1w)"},
    {"mbarrier.inval", "shared", "b64", "nothing($0_)"},
    {"mbarrier.arrive|arrive_drop", "shared SCOPE ORDER noComplete expect_tx", "b64", "=arrive<$M>($1a, $2w?)"},
    {"mbarrier.expect_tx", "shared SCOPE relaxed", "b64", "expect_bytes($0a, $1w)"},
    {"mbarrier.test_wait|try_wait", "shared SCOPE ORDER parity", "b64", "=has_phase_ended<$M>($1a, $2, $3_?)"},

    // Warps.
    {"activemask", "", "b32", "=__activemask($S)"},
    {"shfl.sync.up|down|bfly|idx", "", "b32", "==shuffle_lanes<$M>($1, $2, $3, $4, $S)"},
    {"vote.sync.all", "", "pred", "=__all_sync($2w, $1, $S)"},
    {"vote.sync.any", "", "pred", "=__any_sync($2w, $1, $S)"},
    {"vote.sync.uni", "", "pred", "=__uni_sync($2w, $1, $S)"},
    {"vote.sync.ballot", "", "b32", "=__ballot_sync($2, $1p, $S)"},
    {"match.sync.any", "", "b32 b64", "=__match_any_sync($2w, $1, $S)"},
    {"match.sync.all", "", "b32 b64", "==match_all($1, $2w, $S)"},
    {"redux.sync.add", "", "s32 u32", "=__reduce_add_sync($2w, $1, $S)"},
    {"redux.sync.min", "", "s32 u32", "=__reduce_min_sync($2w, $1, $S)"},
    {"redux.sync.max", "", "s32 u32", "=__reduce_max_sync($2w, $1, $S)"},
    {"redux.sync.and", "", "b32", "=__reduce_and_sync($2, $1, $S)"},
    {"redux.sync.or", "", "b32", "=__reduce_or_sync($2, $1, $S)"},
    {"redux.sync.xor", "", "b32", "=__reduce_xor_sync($2, $1, $S)"},
    {"elect.sync", "", "", "==elect($1w, $S)"},

    // Tensor cores.
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4", "trans shared", "b16", "==load_matrices<$M, $B, $N>($1l, $S)"},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4", "trans shared", "b16", "store_matrices<$M, $B>($0l, $1m, $S)"},
    {"movmatrix.sync.aligned.m8n8.trans", "", "b16", "=transpose_matrix($1w, $S)"},
    {"mma.sync.aligned.row.col.m16n8k8|m16n8k16", "", "f16 f32/f16 bf16/f16 bf16/f16 f32", "==multiply_matrices<$M, $K, $T, $U, $V, $W>($1m, $2m, $3m, $S)"},
    {"mma.sync.aligned.row.col.m16n8k4|m16n8k8", "", "f32/tf32/tf32/f32", "==multiply_matrices<$M, $K, $T, $U, $V, $W>($1m, $2m, $3m, $S)"},
    {"mma.sync.aligned.row.col.m16n8k32", "", "f32/e4m3 e5m2/e4m3 e5m2/f32", "==multiply_matrices<$M, $K, $T, $U, $V, $W>($1m, $2m, $3m, $S)"},
    {"mma.sync.aligned.row.col.m8n8k4|m16n8k4|m16n8k8|m16n8k16", "rn", "f64/f64/f64/f64", "==multiply_matrices<$M, $K, $T, $U, $V, $W>($1m, $2m, $3m, $S)"},
    {"mma.sync.aligned.row.col.m8n8k16|m16n8k16|m16n8k32", "satfinite", "s32/s8 u8/s8 u8/s32", "==multiply_matrices<$M, $K, $T, $U, $V, $W>($1m, $2m, $3m, $S)"},

    // Control. The translator has branches itself.
    {"nanosleep", "", "u32", "__nanosleep($0)"},
    {"trap", "", "", "__trap()"},
    {"exit", "", "", "exit_thread()"},
    {"griddepcontrol.wait|launch_dependents", "", "", "nothing()"}};
// clang-format on

}  // namespace rewriter::ptx
