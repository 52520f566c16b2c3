# On a GPU, each sample with a tests/bench.cuh is built in, all but the files that start its processes.
# They make one file, as a second .cu file would switch on relocatable code, which the samples do not use.
benched := $(patsubst %/tests/bench.cuh,%,$(wildcard ../../samples/*/tests/bench.cuh))
sample_parts := $(filter-out %/main.cpp %/worker.cpp,$(wildcard $(benched:=/*.cu) $(benched:=/*.cpp))) $(benched:=/tests/bench.cuh)

# It is built for the architectures that any of them has code of its own for.
SAMPLE_NEEDS := $(sort $(filter specific-%,$(shell sed -n 's/^SAMPLE_NEEDS *[:+?]*=//p' $(benched:=/Makefile))))

BIN_DIR = ../../bin
has_own_tools := 1
PROGRAM = bench
SOURCES = $(if $(emulated),emulator.cu,gpu.cpp)
SHARED_SOURCES = $(if $(emulated),,$(sample_parts))
include ../../common/cuda.mk
override LDLIBS += $(if $(emulated),,-lcublas)

.PHONY: bench
bench: all
	$(Q)CUDA_EMU_CHECK=basic CUDA_EMU_REPEATS=run $(program) $(if $(emulated),,--samples=$(out) --chart=$(out)/bench.svg) $(ARGS)
	@for script in $(if $(emulated),,$(wildcard $(benched:=/tests/bench.py))); do \
	    if command -v python3 >/dev/null; then python3 $$script $(out) || exit; else echo "$$script was not run: it needs python3."; fi; done
	@cd ../.. && $(if $(emulated),sh tests/bench/patterns.sh && sh tests/bench/checks.sh,true)
	@cd ../.. && sh tests/bench/builds.sh $(or $(if $(filter 1,$(forced_emu))$(filter $(found_nvcc),$(emulator_nvcc)),,$(found_nvcc)),'') \
	    '$(if $(emulated),,$(firstword $(sms)))' $(first_samples)
	@if command -v python3 >/dev/null; then python3 fleet.py; else echo 'cuda-fleet was not timed: it needs python3.'; fi
