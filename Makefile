# Dispatches to the samples. The rules are in common/cuda.mk, and `make help` lists the goals.

MAKEFLAGS += --no-print-directory

# Paths are taken as typed: a $ in one is no variable.
$(foreach name,DIR PREFIX DESTDIR,$(if $(filter command,$(origin $(name))),$(eval unexport $(name))))
PREFIX ?= /usr/local

ifneq ($(word 2,$(MAKECMDGOALS)),)

# Several goals run one after another, even under -j. `make clean all` needs the order, and each
# goal looks for the tools again, so `make toolkit run` finds the new toolkit.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done

else

# What is installed is never emulated.
ifeq ($(MAKECMDGOALS),install)
override emu := 0
endif

TOOLS_ONLY := 1
include common/cuda.mk

samples := $(sort $(patsubst samples/%/Makefile,%,$(wildcard samples/*/Makefile)))
gpu_samples := $(filter-out cudaDoctor,$(samples))
built_samples := $(if $(emulated),$(gpu_samples),$(samples))
first_samples := helloWorld deviceQuery bandwidthTest vectorAdd

# $(call in,folder) are the arguments for a make in that folder, which is two levels down. The doctor
# finds its own compiler, since it must build when these tools are at fault.
in = $(if $(Q),-s) -C $(1) $(if $(findstring cudaDoctor,$(1)),,$(findings)) BIN_DIR=$(if $(filter /%,$(BIN_DIR)),,../../)$(BIN_DIR)
choices = $(if $(emulated),,$(if $(found_nvcc),--nvcc=$(nvcc) $(if $(found_cxx),--host-compiler=$(cxx))))
doctor_program = $(BIN_DIR)/$(found_os)/$(if $(filter 1,$(dbg)),debug,release)/cudaDoctor
doctor = MAKEFLAGS= $(MAKE) $(call in,samples/cudaDoctor) && $(doctor_program) $(choices)
after_failure = $(if $(emulated),:,printf '\n== Asking the doctor why\n'; $(doctor))
build = $(MAKE) $(findings) built built_samples='$(1)'
smoke = sh tests/smoke.sh $(if $(emulated),--emulated) --bin $(out) --doctor $(call quote,$(after_failure))
path = $(call quote_path,$(value $(1)))

.DEFAULT_GOAL := all
.PHONY: all built tools $(samples) run test doctor sanitize bench check lint format clean help \
    toolkit new install uninstall dist compile_commands.json

ifeq ($(emulated)$(and $(found_nvcc),$(found_cxx)),)
all:
	@printf '%s\n' $(call quote,$(problem)) >&2; $(after_failure); exit 1
else
all: built
endif

built: $(built_samples)

$(samples): tools
	@$(MAKE) $(call in,samples/$@)

# Stops once, not once a sample, if a tool is missing, and builds what the samples share.
tools:
	$(stop_on_problem)
ifneq ($(emulated),)
	@$(MAKE) $(call in,samples/helloWorld) emulator
endif

run:
	+@$(call build,$(first_samples)) || { $(after_failure); exit 1; }
	@$(smoke) --show $(first_samples) -- $(ARGS)

test:
	+@$(call build,$(built_samples)) || { $(after_failure); exit 1; }
	@$(smoke) $(samples) -- $(ARGS)

doctor:
	@$(MAKE) $(call in,samples/cudaDoctor) >&2
	@$(doctor_program) $(choices) $(ARGS)

sanitize:
	@$(MAKE) $(findings) sanitized=1 built built_samples='$(gpu_samples)'
	@for sample in $(gpu_samples); do $(MAKE) $(call in,samples/$$sample) sanitize || exit; done
	@echo 'The sanitizers found nothing in $(words $(gpu_samples)) samples$(if $(emulated), (emulated on the CPU; no GPU was tested)).'

bench: $(if $(emulated),tools,built)
	@$(MAKE) $(call in,tests/bench) bench

check lint format:
	@$(MAKE) -s -C tests $@

toolkit:
	@$(MAKE) $(call in,samples/cudaDoctor)
	@sh common/project/toolkit.sh $(call quote_path,$(TOOLKIT_DIR)) $(call quote,$(TOOLKIT_VERSION)) $(doctor_program)

new:
	@sh common/project/cuda-new -- $(call path,DIR)

# With no GPU named, the build is for every architecture. It has a folder of its own.
install:
	@$(MAKE) $(findings) found_gpu_sms= dbg=0 BIN_DIR=$(BIN_DIR)/install built built_samples='deviceQuery bandwidthTest cudaDoctor'
	@sh common/project/install.sh $(call path,DESTDIR) $(call path,PREFIX) $(BIN_DIR)/install/$(found_os)/release

uninstall:
	@sh common/project/install.sh $(call path,DESTDIR) $(call path,PREFIX)

dist:
	@sh common/project/dist.sh

compile_commands.json:
	$(stop_on_problem)
	@for sample in $(samples); do $(MAKE) -s $(call in,samples/$$sample) compile-entries || exit; done >$@.tmp
	@$(finish_compile_commands)

clean:
	@for folder in $(samples:%=samples/%) tests/bench tests/conformance; do $(MAKE) $(call in,$$folder) clean || exit; done
	@rm -rf $(BIN_DIR)/install bin/check

define goals_help
Goals (add -j to build in parallel):
  make                  build every sample into $(out)
  make run              run the four first samples and give one verdict
  make test             run every sample, one line each
  make -C samples/NAME run ARGS="..."
                        build and run one sample
  make doctor           say why CUDA does not work here, and what to do
  make toolkit          install a private CUDA toolkit, with no root (TOOLKIT_DIR, TOOLKIT_VERSION)
  make new DIR=../app   start a project of your own
  make compile_commands.json
                        tell clangd, and so editors, how to read the source
  make sanitize         run the samples under tools that find memory errors and races
  make bench            time the samples against NVIDIA's libraries
  make install          install the tools, headers and rules (PREFIX, DESTDIR); also make uninstall
  make dist             write the source archive
  make check            run the contributors' tests; also make lint, make format
  make clean            remove what make built
endef

help:
	@: $(info $(goals_help))$(info $(variables_help))

endif
