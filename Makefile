# Dispatches to the samples. The rules are in common/cuda.mk, and `make help` lists the goals.

MAKEFLAGS += --no-print-directory
# Paths are taken as typed: a $ in one is no variable.
$(foreach name,DIR PREFIX DESTDIR,$(if $(filter command,$(origin $(name))),$(eval unexport $(name))))
$(if $(filter command,$(origin FILE)),$(error FILE works in a project of your own, which `make new DIR=...` starts))
PREFIX ?= /usr/local

ifneq ($(word 2,$(MAKECMDGOALS)),)
# Several goals run one after another, even under -j, so `make clean all` and `make toolkit run` work.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order ; @:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done
else

first_samples := helloWorld deviceQuery bandwidthTest vectorAdd
doctor_sample := cudaDoctor
installed_samples := deviceQuery bandwidthTest $(doctor_sample) healthCheck
samples := $(sort $(patsubst samples/%/Makefile,%,$(wildcard samples/*/Makefile)))

# The tool reads the samples' SAMPLE_NEEDS, and gives possible_samples, gpu_samples and skipped_samples.
# Some goals need no toolkit, and the samples that are installed are never emulated.
TOOLS_ONLY := 1
has_own_tools := 1
tool_subject := --samples=samples --install=$(filter install,$(MAKECMDGOALS))
SAMPLE_NEEDS := $(if $(filter new uninstall dist toolkit headers check% lint format,$(MAKECMDGOALS)),no-kernels)
override emu := $(if $(filter install,$(MAKECMDGOALS)),0,$(emu))
chosen_samples = $(if $(filter run,$(goals)),$(filter $(possible_samples),$(first_samples)),$(possible_samples))
locked_folders = $(if $(filter run test,$(goals)),$(addprefix $(out)/.obj/,$(chosen_samples)))
include common/cuda.mk

# A bare -j would start every compiler at once, whatever the memory, so it means one job for each core.
parallel = $(filter -j% --jobserver%,$(MAKEFLAGS))
jobs = $(if $(filter-out -j,$(parallel)),,$(parallel:-j=-j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)))
found = emu=$(if $(emulated),1,0) findings=$(call quote,$(findings))
build = $(MAKE) $(jobs) $(found) $(if $(parallel),nvcc_threads=2) built built_samples='$(1)'
# $(call in,folder) are the arguments for a make in that folder, which is two levels down.
in = $(if $(Q),-s) -C $(1) $(found) BIN_DIR=$(call from_below,$(BIN_DIR))
from_below = $(if $(filter /%,$(1)),,../../)$(1)
in_each = for sample in $(1); do $(3) $(MAKE) $(call in,samples/$$sample) $(2) || exit; done

host_out = $(BIN_DIR)/$(os_name)/$(if $(filter 1,$(dbg)),debug,release)
build_doctor = MAKEFLAGS= $(MAKE) -j2 $(call in,samples/$(doctor_sample))
run_doctor = $(host_out)/$(doctor_sample) \
    $(if $(emulated),,$(if $(found_nvcc),--nvcc=$(found_nvcc) $(if $(found_cxx),--host-compiler=$(found_cxx))))
ask_doctor = $(if $(emulated),:,printf '\n== Asking the doctor why\n'; $(build_doctor) && $(run_doctor))
smoke = $(starter_tool) smoke --samples=samples --names='$(1)' $(skipped_samples) --emulated=$(emulated) \
    --programs=$(out) --host-programs=$(host_out) --doctor=$(call quote,$(ask_doctor)) --doctor-sample=$(doctor_sample)

.PHONY: all built tools $(samples) $(samples:=-objects) run test doctor sanitize profile bench check check-quick lint \
    format clean toolkit new install uninstall dist compile_commands.json

all:       ## make                  build every sample into bin
	@$(if $(emulated)$(and $(found_nvcc),$(found_cxx)),,printf '%s\n' $(call quote,$(problem)) >&2; $(ask_doctor); exit 1)
	+@$(call build,$(possible_samples))

run:       ## make run              run the four first samples and give one verdict
	+@$(call build,$(chosen_samples)) || { $(ask_doctor); exit 1; }
	@$(call smoke,$(first_samples)) --show -- $(ARGS)

test:      ## make test             run every sample, one line each; for one sample, make -C samples/NAME run
	+@$(call build,$(chosen_samples)) || { $(ask_doctor); exit 1; }
	@$(call smoke,$(samples)) -- $(ARGS)

doctor:    ## make doctor           say why CUDA does not work here; make -C samples/healthCheck run tests the GPUs
	+@$(build_doctor) >&2
	@$(run_doctor) $(ARGS)

toolkit:   ## make toolkit          install a private CUDA toolkit, with no root (TOOLKIT_DIR, TOOLKIT_VERSION)
	+@$(build_doctor)
	@$(starter_tool) toolkit --kit=common --version=$(call quote,$(TOOLKIT_VERSION)) --doctor=$(host_out)/$(doctor_sample)

headers:   ## make headers          fetch Thrust, CUB and libcu++, for the emulator on a machine with no toolkit

new:       ## make new DIR=../app   start a project of your own; with SELF_CONTAINED=1, one that carries everything
	@$(starter_tool) new --kit=common --emulator=$(tools_dir)/emulator --self-contained=$(call quote,$(SELF_CONTAINED)) \
	    -- $(call quote,$(value DIR))

emulator:  ## make emulator         build the emulator as a toolkit, with cuda-emu, for other projects' build files

sanitize:  ## make sanitize         run the samples under tools that find memory errors and races
	+@$(call build,$(gpu_samples)) is_sanitized=1 $(if $(emulated),&& $(call build,$(gpu_samples)))
	+@$(call in_each,$(gpu_samples),sanitize)
	@echo 'The sanitizers found nothing in $(words $(gpu_samples)) samples$(if $(emulated), (emulated on the CPU; no GPU was tested)).'

# The health check's kernels run in other processes, and teach nothing about memory.
profile:   ## make profile          show how well each sample's kernels use memory
	+@$(call build,$(filter-out healthCheck,$(gpu_samples)))
	+@$(call in_each,$(filter-out healthCheck,$(gpu_samples)),profile,printf '\n== %s\n' $$sample;)

bench:     ## make bench            time the samples against NVIDIA's libraries
	+@$(if $(emulated),,$(call build,$(possible_samples)))
	@$(MAKE) $(call in,tests/bench) bench first_samples='$(first_samples)' forced_emu=$(emu)

places = --destdir=$(call quote,$(value DESTDIR)) --prefix=$(call quote,$(value PREFIX))
installed = $(filter $(possible_samples),$(installed_samples))
install:   ## make install          install the tools, headers and rules (PREFIX, DESTDIR); also make uninstall
	+@$(if $(word 2,$(installed)),$(call build,$(installed)) BIN_DIR=$(BIN_DIR)/.install,\
	    $(build_doctor) BIN_DIR=$(call from_below,$(BIN_DIR)/.install)) dbg=0
	@$(starter_tool) emulator $(for_tool) --optional -- runtime for-c launcher
	@$(starter_tool) install --kit=common $(places) --emulator=$$(ls -d $(tools_dir)/emulator 2>/dev/null) -- \
	    $(addprefix $(BIN_DIR)/.install/$(os_name)/release/,$(installed))
	@$(if $(word 2,$(installed)),,echo 'No CUDA toolkit was found, so these were left out:' \
	    '$(filter-out $(installed),$(installed_samples)). `make toolkit` fetches one.')

uninstall:
	@$(starter_tool) uninstall $(places)

dist:      ## make dist             write the source archive
	@$(starter_tool) dist

compile_commands.json: ## make compile_commands.json   tell clangd, and so editors, how to read the source
	+@$(stop_on_problem)rm -f $@.part; $(call in_each,$(possible_samples),$@ for_editors='--add --output=../../$@.part')
	@mv -f $@.part $@ && echo '  wrote $@'

check check-quick lint format: ## make check            run the contributors' tests; also check-quick, lint and format
	@$(MAKE) -s -C tests $@

# Each folder removes what it built. bin/check, the contributors' tests' own, goes whole.
clean:     ## make clean            remove what make built
	@rm -rf $(addprefix $(BIN_DIR)/,*/emulator */tool-* .editor .install) $(if $(filter bin,$(BIN_DIR)),bin/check)
	@for folder in $(samples:%=samples/%) tests/bench tests/conformance; do \
	    $(MAKE) $(call in,$$folder) clean || exit; done; rmdir $(BIN_DIR)/$(os_name) $(BIN_DIR) 2>/dev/null; true

# Compiling takes only the emulator's nvcc, so that goes on while its runtime is built.
built: $(built_samples)
$(samples): %: $(if $(filter emulator-runtime,$(unbuilt_parts)),emulator-runtime %-objects) | tools
	@$(MAKE) $(call in,samples/$@)
$(samples:=-objects): %-objects: | tools
	@$(MAKE) $(call in,samples/$*) objects
tools: $(filter emulator-compiler,$(unbuilt_parts))
	$(stop_on_problem)

endif
