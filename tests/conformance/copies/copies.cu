// Device, pinned, registered, managed and pitched memory, and the copies between them.
#include <cstdint>

#include "../show.h"

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

__global__ void number_rows(char* base, size_t pitch) {
    reinterpret_cast<int*>(base + threadIdx.y * pitch)[threadIdx.x] +=
        static_cast<int>(10 * threadIdx.y);
}

void show_kind(const char* name, const void* pointer) {
    cudaPointerAttributes attributes{};
    const cudaError_t status = cudaPointerGetAttributes(&attributes, pointer);
    std::printf("%s: %s, type %d, device %d, on device %d, on host %d\n", name,
                cudaGetErrorName(status), attributes.type, attributes.device,
                attributes.devicePointer == pointer ? 1 : 0,
                attributes.hostPointer == pointer ? 1 : 0);
}

void kinds_of_memory() {
    const Results<int> device(4);
    std::vector<int> ordinary(1024, 1);
    int* pinned = nullptr;
    int* mapped = nullptr;
    int* managed = nullptr;
    SHOW(cudaHostAlloc(&pinned, 4 * sizeof(int), cudaHostAllocMapped));
    SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
    SHOW(cudaMallocManaged(&managed, 4 * sizeof(int)));
    show_kind("ordinary", ordinary.data());
    show_kind("device", device.data() + 1);
    show_kind("pinned", pinned);
    show_kind("managed", managed);

    SHOW(cudaMemcpy(pinned, ordinary.data(), 4 * sizeof(int), cudaMemcpyHostToHost));
    add<<<1, 3>>>(mapped, 10);
    SHOW(cudaMemcpy(managed, pinned, 4 * sizeof(int), cudaMemcpyDefault));
    add<<<1, 2>>>(managed, 100);
    SHOW(cudaDeviceSynchronize());
    managed[3] += 1000;
    SHOW(cudaMemcpyAsync(device.data(), managed, 4 * sizeof(int), cudaMemcpyDeviceToDevice));
    device.show("round trip");

    SHOW(cudaHostGetDevicePointer(&mapped, ordinary.data(), 0));
    SHOW(cudaHostRegister(ordinary.data(), 4096, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(ordinary.data(), 4096, cudaHostRegisterMapped));
    SHOW(cudaHostGetDevicePointer(&mapped, ordinary.data(), 0));
    add<<<1, 1>>>(mapped, 5);
    SHOW(cudaDeviceSynchronize());
    std::printf("registered: %d\n", ordinary[0]);
    SHOW(cudaHostUnregister(ordinary.data()));
    SHOW(cudaHostUnregister(ordinary.data()));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(managed));
}

void pitched() {
    int table[3][5] = {{1, 2, 3, 4, 5}, {1, 2, 3, 4, 5}, {1, 2, 3, 4, 5}};
    char* base = nullptr;
    size_t pitch = 0;
    SHOW(cudaMallocPitch(&base, &pitch, sizeof table[0], 3));
    std::printf("pitch %zu, aligned %d\n", pitch,
                reinterpret_cast<std::uintptr_t>(base) % 256 == 0 ? 1 : 0);
    SHOW(cudaMemcpy2D(base, pitch, table, sizeof table[0], sizeof table[0], 3,
                      cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(base + pitch + sizeof(int), pitch, 0, 2 * sizeof(int), 2));
    number_rows<<<1, dim3(5, 3)>>>(base, pitch);
    const Results<int> out(12);
    SHOW(cudaMemcpy2DAsync(out.data(), 4 * sizeof(int), base, pitch, 4 * sizeof(int), 3,
                           cudaMemcpyDeviceToDevice));
    out.show("pitched");
    SHOW(cudaMemcpy2D(table, 4, base, pitch, 8, 2, cudaMemcpyDeviceToHost));
    SHOW(cudaFree(base));
}

int main() {
    kinds_of_memory();
    pitched();
    const Results<unsigned> out(3);
    SHOW(cudaMemset(out.data(), 0x1234, 6));
    out.show("memset sets bytes");
    int* memory = nullptr;
    SHOW(cudaMallocAsync(&memory, 64, nullptr));
    SHOW(cudaFreeAsync(memory, nullptr));
}
