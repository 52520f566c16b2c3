# Dispatches to the samples. The rules are in common/cuda.mk, and `make help` lists the goals.

MAKEFLAGS += --no-print-directory

ifneq ($(word 2,$(MAKECMDGOALS)),)

# Several goals run one after another, even under -j. `make clean all` needs the order, and each
# goal decides for itself between the GPU and the emulator.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done

else

TOOLS_ONLY := 1
include common/cuda.mk

samples := $(sort $(patsubst samples/%/Makefile,%,$(wildcard samples/*/Makefile)))
first_samples := helloWorld deviceQuery bandwidthTest vectorAdd

# $(call in,folder) are the arguments for a make in that folder, which is two levels down.
in = $(if $(Q),-s) -C $(1) $(findings) BIN_DIR=$(if $(filter /%,$(BIN_DIR)),,../../)$(BIN_DIR)
smoke = sh tests/smoke.sh $(if $(emulated),--emulated) --bin $(out)

.DEFAULT_GOAL := all
.PHONY: all run test sanitize bench check lint format clean help tools $(samples)

all: $(samples)

$(samples): tools
	@$(MAKE) $(call in,samples/$@)

# Stops once, not once a sample, if a tool is missing, and builds what the samples share.
tools:
	$(stop_on_problem)
ifneq ($(emulated),)
	@$(MAKE) $(call in,samples/helloWorld) emulator
endif

run: $(first_samples)
	@$(smoke) --show $(first_samples) -- $(ARGS)

test: $(samples)
	@$(smoke) $(samples) -- $(ARGS)

sanitize:
	@for sample in $(samples); do $(MAKE) $(call in,samples/$$sample) sanitize || exit; done
	@echo 'The sanitizers found nothing in $(words $(samples)) samples$(if $(emulated), (emulated on the CPU; no GPU was tested)).'

bench: $(if $(emulated),tools,$(samples))
	@$(MAKE) $(call in,tests/bench) bench

check lint format:
	@$(MAKE) -s -C tests $@

clean:
	@for folder in $(samples:%=samples/%) tests/bench tests/unit; do $(MAKE) $(call in,$$folder) clean || exit; done

define goals_help
Goals (add -j to build in parallel):
  make                  build every sample into $(out)
  make run              run the four first samples and give one verdict
  make test             run every sample, one line each
  make -C samples/NAME run ARGS="..."
                        build and run one sample
  make sanitize         run the samples under tools that find memory errors and races
  make bench            time the samples against NVIDIA's libraries
  make check            run the contributors' tests; also make lint, make format
  make clean            remove what make built
endef

help:
	@: $(info $(goals_help))$(info $(variables_help))

endif
