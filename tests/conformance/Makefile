# Each folder here is a program whose output, in expected.txt, was recorded on a real GPU.
#
#     make            builds them, for the GPU or the emulator as elsewhere, and compares
#     make no_cccl=1  leaves out those that need the headers of CUB and libcu++
#     make record     rewrites expected.txt, on a GPU of compute capability 9.0 only

MAKEFLAGS += --no-print-directory
MAKECMDGOALS ?= test
TOOLS_ONLY := 1
has_own_tools := 1
locked_folders :=
tool_subject := --samples=.
BIN_DIR = ../../bin
include ../../common/cuda.mk

programs := $(filter-out $(if $(no_cccl),cub libcudacxx),$(patsubst %/,%,$(wildcard */)))
libraries_of_cublas := -lcublas -lcublasLt
libraries_of_curand := -lcurand
in = -s -C $(1) -f ../../../common/cuda.mk emu=$(if $(emulated),1,0) findings=$(call quote,$(findings)) has_own_tools=1 \
    BIN_DIR=$(if $(filter /%,$(BIN_DIR)),,../)$(BIN_DIR) PROGRAM=conformance-$(1) \
    EXTRA_NVCCFLAGS='--extended-lambda $(EXTRA_NVCCFLAGS)' LDLIBS='$(libraries_of_$(1))'

.DEFAULT_GOAL := test
.PHONY: all test record clean $(programs)

all: $(programs)

$(programs):
	@$(MAKE) $(call in,$@)

# RUNNER is put before each program, to run one that was built for another processor.
test: all
	@for name in $(programs); do for order in forward $(if $(emulated),reverse); do \
	    CUDA_EMU_ORDER=$$order $(RUNNER) $(out)/conformance-$$name >$(out)/.obj/$$name.out 2>$(out)/.obj/$$name.err \
	        && diff $$name/expected.txt $(out)/.obj/$$name.out \
	        || { cat $(out)/.obj/$$name.err; echo "FAIL  $$name ($$order)"; failed=1; }; \
	    rm -f $(out)/.obj/$$name.out $(out)/.obj/$$name.err; \
	done; done; [ -z "$$failed" ]
	@echo '$(words $(programs)) programs print what the GPU printed$(if $(emulated), (emulated on the CPU in both thread orders)).'

record: all
	$(if $(emulated),$(error Expected output comes from a GPU, never from the emulator))
	@for name in $(programs); do $(out)/conformance-$$name >$$name/expected.txt || exit; done

clean:
	@for name in $(programs); do $(MAKE) $(call in,$$name) clean || exit; done
