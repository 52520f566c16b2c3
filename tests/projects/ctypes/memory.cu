extern "C" int* upload(const int* values, int count) {
    int* on_device = nullptr;
    cudaMalloc(&on_device, count * sizeof(int));
    cudaMemcpy(on_device, values, count * sizeof(int), cudaMemcpyHostToDevice);
    return on_device;
}

extern "C" int download(int* values, int* on_device, int count) {
    cudaMemcpy(values, on_device, count * sizeof(int), cudaMemcpyDeviceToHost);
    return cudaFree(on_device);
}
