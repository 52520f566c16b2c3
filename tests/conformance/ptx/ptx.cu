// Inline PTX: special registers, warps, memory, barriers and asynchronous copies.
#include "../show.h"

void show_arithmetic(bool in_full);
void show_matrices();

#define SPECIAL(name)                                          \
    [] {                                                       \
        unsigned value;                                        \
        asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); \
        return value;                                          \
    }()

__device__ unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__global__ void special_registers(unsigned* out) {
    if (blockIdx.y != 1 || threadIdx.x != 5 || threadIdx.y != 2) return;
    for (const unsigned value :
         {SPECIAL("tid.y"), SPECIAL("ntid.x"), SPECIAL("ctaid.y"), SPECIAL("nctaid.x"),
          SPECIAL("laneid"), SPECIAL("lanemask_eq"), SPECIAL("lanemask_lt"), SPECIAL("lanemask_le"),
          SPECIAL("lanemask_gt"), SPECIAL("lanemask_ge"), SPECIAL("dynamic_smem_size")})
        *out++ = value;
    *out = SPECIAL("smid") < SPECIAL("nsmid") && SPECIAL("warpid") < SPECIAL("nwarpid") ? 1 : 0;
}

// The carry passes from one function to the next, and a register from one statement to the next.
__device__ unsigned add_with_carry_out(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
__device__ void leave() noexcept { asm volatile("exit;"); }
__global__ void across_statements(unsigned* out) {
    const unsigned low = add_with_carry_out(0xFFFFFFFE, threadIdx.x);
    unsigned high = 0;
    asm volatile("addc.u32 %0, 10, 0;" : "=r"(high));
    asm volatile("{ .reg .pred is_small;");
    asm volatile("setp.lt.u32 is_small, %0, 1;" ::"r"(low));
    if (threadIdx.x < 3)
        asm volatile("@is_small add.u32 %0, %0, %1; // a comment" : "+r"(high) : "n"(100));
    else
        high += 1000;
    asm volatile("}");
    out[threadIdx.x] = high;
    if (threadIdx.x % 2 == 1) leave();
    __syncthreads();
    out[threadIdx.x] += 5;
}

#define SHUFFLE(mode, step, limits)                                     \
    asm volatile("{ .reg .pred p; shfl.sync." mode                      \
                 ".b32 %0|p, %1, %2, %3, -1; @p add.u32 %0, %0, 100; }" \
                 : "=r"(value)                                          \
                 : "r"(lane), "r"(step), "n"(limits));                  \
    atomicAdd(out++, value*(lane * lane + 1))

__global__ void warps(unsigned* out) {
    const unsigned lane = threadIdx.x;
    unsigned value = 0;
    SHUFFLE("up", 3, 0);
    SHUFFLE("up", 2, 0x1800);
    SHUFFLE("down", 5, 20);
    SHUFFLE("bfly", 9, 0x181F);
    SHUFFLE("idx", lane * 3, 0x101F);
    unsigned r[7] = {};
    asm volatile(R"({
        .reg .pred odd, p;
        setp.ne.u32 odd, %7, 0;
        vote.sync.ballot.b32 %0, !odd, 0xffffffff;
        vote.sync.any.pred p, odd, -1;   selp.u32 %1, 1, 0, p;
        vote.sync.all.pred p, odd, -1;   @p add.u32 %1, %1, 2;
        match.any.sync.b32 %2, %7, -1;
        match.all.sync.b32 %3|p, 7, -1;
        redux.sync.max.s32 %4, %8, -1;
        bar.warp.sync -1;
        activemask.b32 %5;
        elect.sync _|p, -1;              selp.u32 %6, 1, 0, p;
    })"
                 : "=&r"(r[0]), "=&r"(r[1]), "=&r"(r[2]), "=&r"(r[3]), "=&r"(r[4]), "=&r"(r[5]),
                   "=&r"(r[6])
                 : "r"(lane % 2), "r"(lane - 40));
    for (int i = 0; i < 6 && lane == 3; ++i) out[i] = r[i];
    atomicAdd(out + 6, r[6]);
}

__constant__ int constants[2] = {-3, 77};

__global__ void memory(int* out, int4* global) {
    __shared__ int4 shared[2];
    extern __shared__ int dynamic[];
    int4 v = {-200, 2, 3, 4};
    const unsigned address = shared_address(shared);
    asm volatile("st.global.L1::no_allocate.v4.s32 [%0], {%1, %2, %3, %4};" ::"l"(global), "r"(v.x),
                 "r"(v.y), "r"(v.z), "r"(v.w)
                 : "memory");
    asm volatile("ld.global.cg.L2::128B.v2.s32 {%0, %1}, [%2 + 8];"
                 : "=r"(v.y), "=r"(v.z)
                 : "l"(global)
                 : "memory");
    asm volatile("ld.volatile.global.s8 %0, [%1 + 1];" : "=r"(v.w) : "l"(global) : "memory");
    asm volatile("st.shared.v4.b32 [%0 + %5], {%1, %2, %3, %4};" ::"r"(address), "r"(v.x), "r"(v.y),
                 "r"(v.z), "r"(v.w), "n"(16)
                 : "memory");
    for (const int value : {shared[1].x, shared[1].y, shared[1].z, shared[1].w}) *out++ = value;

    dynamic[3] = 33;
    asm volatile("{ .reg .u64 a; cvta.to.shared.u64 a, %1; ld.shared.u32 %0, [a + -4]; }"
                 : "=r"(*out++)
                 : "l"(dynamic + 4)
                 : "memory");
    asm("{ .reg .u64 a; cvta.to.const.u64 a, %1; ld.const.u16 %0, [a]; }"
        : "=r"(*out++)
        : "l"(constants));
    *out++ = static_cast<int*>(__cvta_shared_to_generic(address + 20)) == &shared[1].y ? 1 : 0;
    *out++ = address < 256 * 1024 ? 1 : 0;
    const void* const pointers[] = {global, shared, constants};
    for (const void* pointer : pointers)
        *out++ = __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isConstant(pointer);
}

// The last block to arrive reads what all have released.
__global__ void atomics(unsigned* out, unsigned* parts) {
    __shared__ unsigned least;
    if (threadIdx.x == 0) least = 1000;
    __syncthreads();
    const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
    asm volatile("red.shared.min.u32 [%0], %1;" ::"r"(shared_address(&least)), "r"(n + 7)
                 : "memory");
    asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(out + 1), "r"(0x3C003800) : "memory");
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], 0.25;" ::"l"(out + 2) : "memory");
    unsigned old = 0;
    asm volatile("atom.global.inc.u32 %0, [%1], 49;" : "=r"(old) : "l"(out + 3) : "memory");
    asm volatile("atom.cas.b32 %0, [%1], 0, 9;" : "=r"(old) : "l"(out + 4) : "memory");
    if (old == 0) atomicAdd(out + 5, 1);
    __syncthreads();
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = least;
    asm volatile("atom.add.acq_rel.gpu.u32 %0, [%1], 1;" : "=r"(old) : "l"(out + 6) : "memory");
    for (unsigned i = 0; old == gridDim.x - 1 && i < gridDim.x; ++i) out[0] += parts[i];
}

__global__ void message(unsigned* out) {
    if (threadIdx.x == 32) {
        out[0] = 42;
        asm volatile("st.release.gpu.global.u32 [%0], 1;" ::"l"(out + 1) : "memory");
    } else if (threadIdx.x == 0) {
        // NOLINTNEXTLINE(bugprone-infinite-loop): the asm statement sets it
        for (unsigned flag = 0; flag == 0;)
            asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                         : "=r"(flag)
                         : "l"(out + 1)
                         : "memory");
        out[2] = out[0];
    }
}

// One warp produces and two consume, while a fourth has no part in it.
__global__ void named_barriers(unsigned* out) {
    __shared__ unsigned buffer[32];
    const unsigned warp = threadIdx.x / 32;
    unsigned sum = 0;
    for (unsigned round = 0; round < 3 && warp < 3; ++round) {
        if (warp == 0) {
            if (round > 0) asm volatile("bar.sync 2, 96;" ::: "memory");
            buffer[threadIdx.x] = threadIdx.x + 100 * round;
            asm volatile("bar.arrive 1, 96;" ::: "memory");
        } else {
            asm volatile("barrier.sync.aligned %0, %1;" ::"r"(1), "r"(96) : "memory");
            sum += buffer[31 - threadIdx.x % 32];
            if (round < 2) asm volatile("bar.arrive 2, 96;" ::: "memory");
        }
    }
    atomicAdd(out, sum);
    unsigned votes = 0;
    if (warp < 2) {
        asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 40; bar.red.popc.u32 %0, 3, 64, p; }"
                     : "=r"(votes)
                     : "r"(threadIdx.x));
        asm volatile("bar.sync 0;");
    } else {
        asm volatile("bar.sync 0;");
    }
    atomicAdd(out + 1, votes);
}

__global__ void copies(unsigned* out, unsigned* source) {
    __shared__ __align__(16) unsigned stages[3][32 * 4];
    __shared__ unsigned long long barrier;
    const unsigned own = threadIdx.x * 4;
    const unsigned bar = shared_address(&barrier);
    for (unsigned i = own; i < own + 4; ++i) source[i] = i + 1;
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(bar) : "memory");
    __syncthreads();
    asm volatile(
        "cp.async.cg.shared.global.L2::128B [%0], [%1], 16;\n"
        "cp.async.commit_group;" ::"r"(shared_address(stages[0] + own)),
        "l"(source + own)
        : "memory");
    asm volatile(
        "cp.async.ca.shared::cta.global [%0], [%1], %2, %3;\n"
        "cp.async.commit_group;" ::"r"(shared_address(stages[1] + own)),
        "l"(source + own), "n"(16), "r"(threadIdx.x % 5 * 4)
        : "memory");
    asm volatile("cp.async.wait_group %0;" ::"n"(1) : "memory");
    __syncthreads();
    atomicAdd(out, stages[0][127 - own]);
    asm volatile("cp.async.wait_all;" ::: "memory");
    atomicAdd(out + 1, stages[1][own + 2]);

    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_address(stages[2] + own)),
                 "l"(source + own)
                 : "memory");
    asm volatile(R"({
        .reg .pred done;
        .reg .b64 token;
        cp.async.mbarrier.arrive.noinc.shared.b64 [%0];
        mbarrier.arrive.shared.b64 token, [%0];
    WAIT:
        mbarrier.try_wait.shared.b64 done, [%0], token;
        @!done bra WAIT;
    })" ::"r"(bar)
                 : "memory");
    atomicAdd(out + 2, stages[2][124 - own] * threadIdx.x);
}

#define APPROXIMATE(name) asm(name ".f32 %0, %1;" : "=f"(*out++) : "f"(x))

__global__ void approximations(float* out, float x) {
    APPROXIMATE("ex2.approx.ftz");
    APPROXIMATE("lg2.approx");
    APPROXIMATE("sin.approx");
    APPROXIMATE("cos.approx");
    APPROXIMATE("rsqrt.approx");
    APPROXIMATE("rcp.approx");
    APPROXIMATE("tanh.approx");
    out[-1] = roundf(out[-1] * 100);
}

// Nothing calls it, so it may hold what the emulator lacks.
__device__ void never_called() { asm volatile("barrier.cluster.arrive;"); }

int main(int argument_count, char** /*arguments*/) {
    const Results<unsigned> out(12);
    const Results<unsigned> scratch(128);
    special_registers<<<dim3(3, 2), dim3(16, 4), 256>>>(out.data());
    out.show("special registers");
    across_statements<<<1, 4>>>(out.data());
    out.show("across statements", 4);
    warps<<<1, 32>>>(out.data());
    out.show("warps");
    const Results<int> numbers(11);
    memory<<<1, 1, 64>>>(numbers.data(), reinterpret_cast<int4*>(scratch.data()));
    numbers.show("memory");
    atomics<<<3, 64>>>(out.data(), scratch.data());
    out.show("atomics", 7);
    message<<<1, 64>>>(out.data());
    out.show("release and acquire", 3);
    named_barriers<<<2, 128>>>(out.data());
    out.show("named barriers", 2);
    copies<<<1, 32>>>(out.data(), scratch.data());
    out.show("copies", 3);
    const Results<float> floats(7);
    approximations<<<1, 1>>>(floats.data(), 0.75F);
    floats.show("approximations");
    show_matrices();
    show_arithmetic(argument_count > 1);
}
