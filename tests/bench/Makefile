BIN_DIR = ../../bin
PROGRAM = bench
SOURCES = $(if $(filter 1,$(emu)),emulator.cu,gpu.cu)
include ../../common/cuda.mk

.PHONY: bench
bench: all
	$(program) $(if $(emulated),,--samples=$(out)) $(ARGS)
