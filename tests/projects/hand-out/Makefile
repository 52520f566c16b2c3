# As in many courses: nvcc compiles the kernels, gcc and g++ do the rest, and the toolkit's path is written out.
CUDA_FOLDER = /usr/local/cuda
NVCC = nvcc
NVCCFLAGS = -O3 -m64 -std=c++11 --gpu-architecture compute_75 -Xcompiler -Wall,-Wextra -MMD
CPPFLAGS = -I$(CUDA_FOLDER)/include
CXXFLAGS = -O3 -Wall -std=c++11
LDLIBS = -L$(CUDA_FOLDER)/lib64 -lcublas -lcudadevrt -lcudart

lab: main.o sum.o device_code.o liblab.a
	$(CXX) $^ $(LDLIBS) -o $@

liblab.a: lab.o square.o
	$(NVCC) -lib $^ -o $@

device_code.o: lab.o square.o
	$(NVCC) $(NVCCFLAGS) -dlink $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

-include lab.d square.d

clean:
	rm -f lab *.o *.d *.a
