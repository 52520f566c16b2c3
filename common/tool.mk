# What cuda.mk gains from CUDA Starter's tool, the C++ program in the folder tool: the search for tools
# and sources, hints when a build fails, the emulator, the profile and compile_commands.json.
#
# The tool, the emulator and the helper headers make up the "kit". It is this folder, or else it is kept
# once for the user, under the name that the file `kit` gives.

kit_name := $(if $(wildcard $(common)/kit),$(shell tr -d '\r' <$(common)/kit))
stored_kits := $(or $(value XDG_DATA_HOME),$(value HOME)/.local/share)/cuda-starter/kits
kit_dir := $(if $(kit_name),$(call quote,$(stored_kits)/$(kit_name)),$(common))

# They are built once for the user too, or in bin/.spare if that cannot be. The samples have their own.
tools_dir := $(if $(has_own_tools)$(filter emulator,$(goals)),$(BIN_DIR:%/.install=%)/$(os_name))
locate_tool = HOST_COMPILER=$(call quote,$(HOST_COMPILER)) sh $(kit_dir)/tool/locate.sh '$(tools_dir)' $(BIN_DIR)/.spare

ifeq ($(shell ls $(kit_dir)/tool/locate.sh 2>/dev/null),)
no_tool = The emulator and the helper headers are not on this machine. To bring them, run this in a copy of \
    CUDA Starter: common/project/cuda-new --update $(call quote,$(abspath $(common)/..))
after_failure = || { printf '%s\n' $(call quote,Note: $(no_tool)) >&2; exit 1; }
else ifeq ($(filter-out help clean,$(goals)),)
# These must work on a machine with no compiler.
starter_tool := not-needed
else

# ---- What the tool finds -------------------------------------------------------------------------
starter_tool := $(call quote,$(or $(shell $(locate_tool)),$(error CUDA Starter's tool could not be built)))
users_choices := CUDA_PATH CUDA_HOME TOOLKIT_DIR HOST_COMPILER CXX SMS NVCC NVCCFLAGS EXTRA_NVCCFLAGS NVCC_PREPEND_FLAGS \
    GENCODE_FLAGS BUILD_COMPILER EMULATOR_CXXFLAGS SAMPLE_NEEDS
for_tool := --kit=$(kit_dir) --os=$(os_name) --other-cpu=$(call quote,$(other_cpu)) --emu=$(emu) \
    --goals=$(call quote,$(goals)) --findings=$(call quote,$(findings)) \
    --emulator=$(tools_dir:=/emulator) --spare=$(BIN_DIR)/.spare --standalone=$(filter %/.install,$(BIN_DIR)) \
    $(foreach name,$(users_choices),--set=$(name)=$(call quote,$($(name))))
tool_subject ?= --files $(if $(has_one_file),--has-file --file=$(call quote,$(value FILE)))

# It prints assignments, such as found_nvcc and found_sources, each as one word.
$(foreach assignment,$(shell $(starter_tool) settings $(for_tool) $(tool_subject)),$(eval $(assignment)))
# An activated conda environment names its compiler there too, and nvcc must not be given two.
override NVCC_PREPEND_FLAGS := $(nvcc_prepend_flags)
export NVCC_PREPEND_FLAGS

# ---- Commands that it runs -----------------------------------------------------------------------
is_verbose := $(if $(Q),,--verbose)
this_make = $(MAKE) --no-print-directory -f $(call quote,$(firstword $(MAKEFILE_LIST)))
take_turn = $(shell $(starter_tool) take-turn --make=$$PPID --level=$(MAKELEVEL) $(1))
# It gives the hints, and compiles a file again if nvcc asks for relocatable code. nvcc_threads is how many
# architectures nvcc compiles at once; 0 is one for each core.
nvcc_threads := 0
watch_over = $(starter_tool) step --sources='$(built_sources)' --emulated=$(emulated) $(is_verbose) \
    --colour='$(if $(has_kernels),-Xcompiler) -fdiagnostics-color=always' \
    -- $(1) $(if $(filter %.cu,$*),--threads $(nvcc_threads))
as_test = $(starter_tool) test --emulated=$(emulated) --timeout=$(call quote,$(value SMOKE_TIMEOUT)) $(is_verbose)
test_with = @$(as_test) -- $(1)

# Once the program has started, another make may have its turn, unless more goals follow.
run_with = @$(starter_tool) run --holder=$(if $(word 2,$(goals)),,$(lock_holder)) $(is_verbose) -- $(1)

ifndef TOOLS_ONLY
.PHONY: profile compile_commands.json

profile: export CUDA_EMU_ESTIMATE := $(or $(estimate),$(CUDA_EMU_ESTIMATE))
profile: all ## make profile          run it, and show how well each kernel uses memory
	$(if $(has_kernels),,$(error $(PROGRAM) has no kernels to profile))
	$(if $(emulated),,$(if $(filter 1,$(estimate)),$(error estimate=1 is for the emulator: add emu=1)))
	$(Q)$(starter_tool) $(if $(emulated),profile-emulated --pictures=$(program).profile,profile-gpu --nvcc=$(found_nvcc)) -- \
	    $(if $(emulated),$(program),$(tested_line)) $(ARGS)

compile_commands.json: ## make compile_commands.json   tell clangd, and so editors, how to read the source
	@$(stop_on_problem)$(starter_tool) compile-commands $(for_tool) --output=$@ $(for_editors) --extras=$(BIN_DIR)/.editor \
	    $(foreach file,$(built_sources) $(joined_files),--source=$(call as_path,$(file))) -- \
	    $(standard) $(CPPFLAGS) $(filter-out -std=%,$(cxx_flags)) $(nvcc_flags) $(includes)
	$(if $(for_editors),,@echo '  wrote $@')
endif

# ---- The emulator --------------------------------------------------------------------------------
.PHONY: emulator emulator-compiler emulator-runtime emulator-for-c
emulator-compiler emulator-runtime emulator-for-c:
	@$(starter_tool) emulator $(for_tool) $(is_verbose) -- $(@:emulator-%=%)
emulator:
	@$(starter_tool) emulator $(for_tool) $(is_verbose) --announce -- runtime for-c launcher

# It is a rule only when it is asked for, since a project may have a folder or a rule of that name.
ifneq ($(filter headers,$(goals)),)
.PHONY: headers
.NOTPARALLEL:
headers: ## make headers          fetch Thrust, CUB and libcu++, for the emulator on a machine with no toolkit
	@$(starter_tool) headers
endif

ifneq ($(emulated),)
$(if $(and $(emulation_is_news),$(filter all run test sanitize profile bench,$(goals))),\
    $(info No NVIDIA GPU was found, so kernels are emulated on the CPU. emu=0 forbids that.))

config := emu$(config)
NVCC ?= $(emulator_nvcc)
before_compiling = $(filter emulator-compiler,$(unbuilt_parts))
before_linking = $(filter emulator-runtime $(if $(filter %.c,$(built_sources)),emulator-for-c),$(unbuilt_parts))

# Messages give a file's path from the project's folder. A debugger needs the whole of it.
short_paths = $(eval short_paths := $$(call for_host,-fdebug-prefix-map="$$$$PWD"=.))$(short_paths)
path_options = $(if $(filter 1 -g,$(dbg) $(cxx_flags) $(sanitizers)),,$(short_paths))

# A C++ compiler accepts code that nvcc does not, so nvcc is asked too if it is installed.
ask_nvcc = @$(starter_tool) ask-nvcc --kit=$(kit_dir) -- $(this_make) -s -k emu=0 BIN_DIR=$(obj)/@nvcc $(if $(SMS),,SMS=90)
define test_with
$(if $(has_real_nvcc),$(ask_nvcc))
@$(as_test) --notes=$(obj)/notes -- $(1)
@echo 'Again, with the threads in reverse order:'
@$(as_test) --notes=$(obj)/notes --reversed -- $(1)
endef
counted_notes = "$$($(starter_tool) count-notes --notes=$(obj)/notes)"

# AddressSanitizer cannot be combined with the emulator's other checks, so it has a build of its own.
ifneq ($(filter sanitize,$(goals))$(is_sanitized),)
config := emusanitize
sanitizers := -fsanitize=address -fsanitize=undefined -fno-sanitize=vptr -fno-sanitize-recover=all \
    -fno-omit-frame-pointer -g
endif
define sanitize_program
@$(as_test) -- $(program) $(ARGS)
@echo 'Again, with the checks for races, missing synchronization and uninitialized memory:'
+@$(as_test) -- $(this_make) $(if $(Q),-s) emu=1 is_sanitized= run
endef
endif
endif
