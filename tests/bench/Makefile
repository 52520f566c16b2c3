BIN_DIR = ../../bin
PROGRAM = bench
SOURCES = $(if $(emulated),emulator.cu,gpu.cu)
include ../../common/cuda.mk
override LDLIBS += $(if $(emulated),,-lcublas)

.PHONY: bench
bench: all
	$(Q)$(program) $(if $(emulated),,--samples=$(out) --chart=$(out)/bench.svg) $(ARGS)
