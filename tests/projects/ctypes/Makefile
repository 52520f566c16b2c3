all: libmemory.so libreverse.so

lib%.so: %.cu
	nvcc --shared --compiler-options '-fPIC' $< -o $@
