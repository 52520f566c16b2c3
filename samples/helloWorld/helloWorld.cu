// The smallest program that proves a GPU runs your code.
//
//     nvcc -std=c++17 -I../../common/inc -o helloWorld helloWorld.cu
#include <helper_cuda.h>

constexpr int kThreads = 10;

// A kernel: the CPU launches it once, and every GPU thread runs its body.
__global__ void hello(int* signatures, bool print) {
    if (print) printf("GPU: Hello world!\n");
    signatures[threadIdx.x] = static_cast<int>(threadIdx.x);
}

int main(int argc, char** argv) {
    int device = 0;
    const starter::Program program = {
        "helloWorld", "Says hello from ten GPU threads.", {starter::device_option(device)}};

    return starter::run_sample(argc, argv, program, [&](starter::Report& report) {
        report.print("CPU: Hello world!\n");
        starter::use_device(device, report);
        starter::DeviceBuffer<int> signatures(kThreads);
        starter::poison(signatures);

        hello<<<1, kThreads>>>(signatures.data(), !report.json());  // one block of ten threads

        // A launch returns nothing. If it is refused, as when the program was built for another
        // GPU, only this call says so: the synchronisation below would report success.
        STARTER_CHECK(cudaGetLastError());

        // The CPU does not wait for a kernel, and what a kernel prints stays in a buffer until the
        // CPU does wait. A program that ended here could show no GPU line at all.
        STARTER_CHECK(cudaDeviceSynchronize());

        // A program cannot read its own output, so the proof is that each thread signed its slot.
        int copy[kThreads] = {};
        STARTER_CHECK(cudaMemcpy(copy, signatures.data(), sizeof copy, cudaMemcpyDeviceToHost));
        starter::verify("the threads' signatures", copy, kThreads, [](std::size_t i) { return i; });
    });
}
