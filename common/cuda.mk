# Builds the .cu and .cpp files in and below the current folder into one program,
# bin/<os>/<config>/<folder name>. Use it as your Makefile, or write `include path/to/cuda.mk` in
# yours. `make help` lists the goals and variables. For a first Makefile, read minimal.mk.
#
# Alone, it needs only a CUDA toolkit and GNU Make 3.81. With tool.mk beside it, it gains a wider
# search for tools, hints when a build fails, the emulator and the profile. Names in capitals are
# yours to set.

# ---- 1. Settings ---------------------------------------------------------------------------------

this_file := $(lastword $(MAKEFILE_LIST))
common := $(patsubst %/,%,$(dir $(this_file)))
goals := $(or $(MAKECMDGOALS),all)
space := $(subst ,, )
comma := ,
hash := \#
# $(call quote,text) is one shell word that stands for exactly that text.
quote = '$(subst ','\'',$(1))'
make_safe = $(shell printf %s $(call quote,$(1)) | LC_ALL=C tr -c 'A-Za-z0-9._+\200-\377-' _)

# A Makefile may set these above its `include` line. The names are too common to take from the environment.
set_default = $(if $(filter undefined environment,$(origin $(1))),$(eval $(1) := $(2)))
$(call set_default,BIN_DIR,bin)
$(call set_default,PROGRAM,$$(shell basename "$$$$PWD"))
$(call set_default,CPP_OPTIMIZE,-O2)
$(foreach name,SHARED_SOURCES SAMPLE_NEEDS SAMPLE_TEST_ARGS,$(call set_default,$(name),))
$(foreach name,starter_tool emulated problem,$(eval $(name) :=))
$(if $(filter 1,$(words $(BIN_DIR))),,$(error BIN_DIR takes one folder with no space in its path; got '$(BIN_DIR)'))
$(foreach name,dbg emu verbose,$(if $(filter-out 0 1,$($(name))),$(error use $(name)=1 or $(name)=0; got '$($(name))')))

# FILE=lab2.cu builds that file alone, unless your own Makefile reads $(FILE).
reads_file = grep -Eqs '^[^$(hash)]*[$$].?FILE([^[:alnum:]_]|$$)' $(filter-out $(this_file),$(MAKEFILE_LIST)) </dev/null
has_one_file := $(if $(filter command,$(origin FILE)),$(shell $(reads_file) || echo yes))
one_file := $(if $(has_one_file),$(patsubst ~/%,$(HOME)/%,$(subst $(space),|,$(value FILE))))

other_cpu := $(if $(TARGET_ARCH),$(filter-out $(shell uname -m),$(TARGET_ARCH)))
os_name := $(shell uname -s | tr A-Z a-z | sed -E 's/^(mingw|msys|cygwin).*/windows/')$(other_cpu:%=-%)
config := $(if $(filter 1,$(dbg)),debug,release)
Q := $(if $(filter 1,$(verbose)),,@)
early_settings = $(foreach name,BIN_DIR HOST_COMPILER SMS TARGET_ARCH dbg emu,$(name)=$(subst $(space),_,$($(name))))
as_included := $(early_settings)
include $(wildcard $(common)/tool.mk)

out := $(BIN_DIR)/$(os_name)/$(config)
program_name = $(if $(has_one_file),$(call make_safe,$(basename $(notdir $(one_file)))),$(PROGRAM))
program = $(call quote,$(out)/$(program_name))
tested_line = $(program) $(SAMPLE_TEST_ARGS)
obj := $(out)/.obj/$(call make_safe,$(program_name))

# ---- 2. Rules ------------------------------------------------------------------------------------

.DEFAULT_GOAL := all
ifndef TOOLS_ONLY
.PHONY: all objects run test sanitize clean FORCE
.SUFFIXES:
# What follows $$ among prerequisites is expanded late, so it sees variables set below the `include` line.
.SECONDEXPANSION:

# An object is built again when its source, its command or one of its headers changes. The compiler
# lists those headers in a .d file.
compile_line = $(cc_command) $(compile_options) -MMD -MP -MF $@.d -c $(source_file) -o $@
$(obj)/%.o: $$(source_file) $$(call if_changed,$$(compile_line)) | $(before_compiling)
	$(call build_step,$(compile_line),$(compile_label))

# A folder's name may hold characters that a target cannot, so the program is a copy of this file.
link_line = $(cc_command) $(link_options) $(objects) $(link_libraries) -o $@
$(obj)/linked: $$(before_linking) $$(built_sources) $$(objects) $$(library_files) $$(call if_changed,$$(link_line))
	$(call build_step,$(link_line))
	$(Q)cp $@ $@.new && mv -f $@.new $(program)
	@printf '  built %s\n' $(program)

# Another build, such as CMake's, may have replaced the program.
$(obj)/linked: $$(shell cmp -s $$@ $$(program) || echo FORCE)

all: $(obj)/linked ## make                  build the program into bin; FILE=lab2.cu builds that file alone
objects: $$(objects) ; $(stop_on_problem)

run: all           ## make run              build it and run it
	$(call run_with,$(program) $(ARGS))

test: all          ## make test             run it, and fail unless its exit status is 0
	$(call test_with,$(tested_line) $(ARGS))
	@printf 'Test passed: %s%s\n' $(program) '$(if $(emulated), (emulated on the CPU; no GPU was tested))'$(counted_notes)

sanitize: all      ## make sanitize         run it under tools that find memory errors and races
	$(if $(has_kernels),$(sanitize_program),$(error $(PROGRAM) has no kernels to sanitize))

# Other files in bin are the user's, so folders go only if they are then empty. Later goals keep their lock.
clean:             ## make clean            remove what make built
	$(Q)$(if $(word 2,$(goals)),,rm -rf $(BIN_DIR)/.spare;) for folder in $(BIN_DIR)/*/*/.obj/*; do \
	    out=$${folder%/.obj/*} name=$${folder##*/} owner=$$(cat "$$folder/.owner" 2>/dev/null); \
	    if [ "$$name" = $(notdir $(obj)) ]; then name=$(call quote,$(program_name)); \
	    elif [ -z "$$owner" ] || [ -d "$$owner" -a ! "$$owner" -ef . ]; then continue; fi; \
	    rm -rf "$$folder"$(if $(word 2,$(goals)),/*); \
	    rm -f "$$out/$$name" "$$out/$$name.profile/profile.json" "$$out/$$name.profile"/*.svg; \
	    rmdir "$$out/$$name.profile" "$$out/.obj" "$$out" "$${out%/*}" $(BIN_DIR) 2>/dev/null; \
	done; true

$(obj)/@joined.cu $(obj)/@joined.cpp:
	@mkdir -p $(@D) && touch $@

$(if $(filter clean,$(goals)),$(eval .NOTPARALLEL:))
endif

# It prints the comments that have two marks.
.PHONY: help
help:
	@echo 'Goals (add -j to build in parallel):'
	@sed -n 's/^[a-z].* ## /  /p' $(if $(TOOLS_ONLY),Makefile,$(this_file) $(wildcard $(common)/tool.mk))
	@sed -n 's/^## \{0,1\}//p' $(this_file)

# $(call build_step,COMMAND,LABEL) makes the target, and then records the command, so what an interrupted
# build leaves never looks finished. The target gets the time of the start, so a source that was saved
# meanwhile still counts as newer.
define build_step
@$(stop_on_problem)mkdir -p $(@D) && rm -f $@ && : >$@.command
$(if $(Q),$(if $(2),@printf '  %s\n' $(call quote,$(2))),@printf '%s\n' $(call quote,$(strip $(1))))
@$(call watch_over,$(1))
@touch -r $@.command $@ && printf %s $(call quote,$(call record_of,$(1))) >$@.command
endef
record_of = $(1) in $(CURDIR) with $(toolkit_version) $(cxx_version) $(NVCC_PREPEND_FLAGS) $(NVCC_APPEND_FLAGS) \
    $(if $(filter %/linked,$@),$(CPPFLAGS) $(cxx_flags) $(CFLAGS) $(INCLUDES)).
last_record = $(if $(filter 3.% 4.0 4.1,$(MAKE_VERSION)),$(shell cat $@.command 2>/dev/null),$(file <$@.command))
are_equal = $(and $(findstring $(1),$(2)),$(findstring $(2),$(1)))
if_changed = $(if $(if $(why_not),,$(call are_equal,$(last_record),$(call record_of,$(1)))),,FORCE)

# ---- 3. Commands ---------------------------------------------------------------------------------

# An object's path is its source's, with any .. changed so that it stays inside $(obj). Shared sources
# would each read the same standard headers, so they are compiled as one file. So is a FILE with a
# space, which no rule can name. In these lists, | stands for a space.
named_sources = $(if $(has_one_file),$(one_file),$(SOURCES))
spaced_file := $(if $(findstring |,$(one_file)),$(one_file))
built_sources = $(if $(why_not)$(spaced_file),,$(named_sources))
joined_files = $(if $(why_not),,$(strip $(foreach files,$(SHARED_SOURCES),$(sort $(wildcard $(files)))) $(spaced_file)))
joined_file = $(if $(joined_files),@joined$(if $(filter %.cu %.cuh,$(joined_files)),.cu,.cpp))
objects = $(patsubst %,$(obj)/%.o,$(subst ../,@up@/,$(built_sources)) $(joined_file))
source_file = $(if $(filter @joined.%,$*),$(obj)/$*,$(subst @up@/,../,$*))
is_cuda = $(filter %.cu,$*)
as_path = $(call quote,$(subst |, ,$(1)))

NVCC ?= $(found_nvcc)
nvcc_command = $(if $(emulated),$(emulator_nvcc),$(NVCC) -Wno-deprecated-gpu-targets)
nvcc_flags = $(if $(has_kernels),$(NVCCFLAGS) $(EXTRA_NVCCFLAGS))
host_choice = $(if $(filter -ccbin%,$(nvcc_command) $(nvcc_flags)),,$(if $(found_cxx),-ccbin $(found_cxx)))
cc_command = $(if $(has_kernels),$(nvcc_command) $(host_choice) $(cross_target:%=-target-dir %),$(found_cxx))

# Each architecture is built as machine code, and as PTX, which the driver compiles for later GPUs.
code_for = $(foreach sm,$(1),-gencode=arch=compute_$(sm)$(comma)code=$(2)_$(sm))
GENCODE_FLAGS ?= $(if $(sms),$(call code_for,$(sms),sm) $(call code_for,$(or $(ptx_sms),$(sms)),compute),-arch=all-major)
# nvcc cannot write line information for a path with a double quote or a backslash in it.
line_flags = $(if $(findstring ",$(CURDIR))$(findstring \,$(CURDIR)),,$(if $(filter 1,$(dbg)),-G,-lineinfo))
# A call of a device function in another file takes relocatable code, which can cost a little speed.
relocatable = $(word 2,$(filter %.cu,$(built_sources) $(joined_file)))
device_flags = $(if $(emulated),,$(GENCODE_FLAGS)) $(line_flags) $(if $(relocatable),-rdc=true)

# nvcc splits the value of -Xcompiler at commas, and gives it to a shell. Awkward words are escaped for both.
is_awkward = $(strip $(foreach mark,' " \ $$ ` ~ $(comma),$(findstring $(mark),$(1))))
escaped_words = $(shell printf '%s\n' $(1) | LC_ALL=C sed -e 's/[][ "'\''\\$$`;&|<>()*?~{}]/\\&/g' -e 's/[\\",]/\\&/g')
for_host = $(if $(has_kernels),-Xcompiler $(call quote,$(if $(is_awkward),$(escaped_words),$(strip $(1)))),$(1))

cxx_flags = $(CXXFLAGS) $(EXTRA_CCFLAGS)
named_standard = $(subst gnu++,c++,$(lastword -std=c++17 $(filter -std=%,$(cxx_flags))))
standard = $(subst 1z,17,$(subst 2a,20,$(subst 2b,23,$(named_standard))))
optimize_flag = $(if $(filter 1,$(dbg)),-g,$(if $(is_cuda),-O2,$(CPP_OPTIMIZE)))
language_flags = $(if $(filter %.c,$*),$(CFLAGS),$(filter-out -std=%,$(cxx_flags)))
host_flags = $(optimize_flag) $(if $(library_kind),-fPIC) $(CPPFLAGS) $(language_flags) $(sanitizers)
c_options = $(if $(has_kernels),$(filter -D% -U% -I%,$(nvcc_flags)),-x c)
cpp_options = $(if $(filter -std% --std%,$(nvcc_flags)),,$(standard)) $(if $(is_cuda),$(device_flags)) $(nvcc_flags)
# Our headers come last, so that one of the user's wins.
includes = $(INCLUDES) $(include_options) $(helper_headers)
compile_options = $(if $(filter %.c,$*),$(c_options),$(cpp_options)) $(call for_host,$(host_flags)) $(path_options) \
    $(includes) $(if $(filter @joined.%,$*),$(foreach file,$(joined_files),-include $(call as_path,$(file))))

compile_label = $(if $(emulated),emulate,$(if $(has_kernels),nvcc,c++)) \
    $(if $(filter @joined.%,$*),$(or $(subst |, ,$(spaced_file)),shared sources),$(source_file))$(gpu_label)
gpus_named = $(or $(filter sm_%,$(subst =, ,$(GENCODE_FLAGS))),$(GENCODE_FLAGS))
gpu_label = $(if $(emulated),,$(if $(is_cuda), ($(toolkit_version) for $(gpus_named))))

# PROGRAM = libname.a or libname.so builds a library.
library_kind = $(filter .a .so,$(suffix $(program_name)))
link_words = $(LDFLAGS) $(LIBRARIES) $(LDLIBS)
libraries_in = $(patsubst -l%,$(1:-L%=%)/lib%.a,$(filter -l%,$(link_words)))
library_files = $(wildcard $(filter %.a %.o %.so,$(link_words)) \
    $(foreach option,$(filter -L%,$(link_words)),$(call libraries_in,$(option))))
# Options such as -fopenmp concern the linker too. NVIDIA's Makefiles give EXTRA_LDFLAGS to the linker itself.
link_flags = $(filter -f% -m% -pthread -stdlib=% --coverage,$(cxx_flags)) -pthread $(LDFLAGS) $(sanitizers) \
    $(foreach flag,$(EXTRA_LDFLAGS),$(if $(filter -Wl% -f% -pthread -static%,$(flag)),,-Xlinker) $(flag)) \
    $(if $(toolkit_libraries),-L$(toolkit_libraries) $(if $(LIBRARIES)$(LDLIBS),-Xlinker -rpath=$(toolkit_libraries)))
link_options = $(if $(has_kernels),-forward-unknown-to-host-compiler $(device_flags)) $(nvcc_flags) \
    $(call for_host,$(link_flags)) $(subst .a,-lib,$(subst .so,-shared,$(library_kind)))
# g++ 8 keeps <filesystem> in a library.
link_libraries = $(if $(filter .a,$(library_kind)),,$(LIBRARIES) $(LDLIBS) \
    $(if $(filter linux%,$(os_name)),-ldl) $(if $(filter 8.%,$(cxx_version)),-lstdc++fs))

ifeq ($(emulated),)
define sanitize_program
@PATH=$$(dirname $(found_nvcc)):$$PATH; \
command -v compute-sanitizer >/dev/null || { echo 'This toolkit lacks compute-sanitizer' >&2; exit 1; }; \
for tool in memcheck racecheck synccheck; do \
    echo "compute-sanitizer --tool $$tool" $(program); \
    compute-sanitizer --tool $$tool --error-exitcode 1 $(tested_line) $(or $(ARGS),$(SANITIZE_ARGS)) || exit; \
done
endef
endif

# ---- 4. Without the tool -------------------------------------------------------------------------

ifeq ($(starter_tool),)
no_tool ?= The emulator, the profile and the editor's files need the rest of CUDA Starter: include its common/cuda.mk
has_kernels := $(if $(filter no-kernels,$(SAMPLE_NEEDS)),,1)
named_toolkit := $(patsubst ~/%,$(HOME)/%,$(or $(CUDA_PATH),$(CUDA_HOME)))
nvcc_path := $(if $(named_toolkit),$(named_toolkit)/bin/nvcc,$(shell command -v nvcc || echo /usr/local/cuda/bin/nvcc))
found_nvcc := $(call quote,$(shell readlink -m $(call quote,$(nvcc_path))))
found_cxx := $(or $(HOST_COMPILER),$(subst sbsa,aarch64,$(other_cpu:=-linux-gnu-g++)),$(if $(has_kernels),,$(CXX)))
toolkit_version := $(shell $(NVCC) --version 2>/dev/null | sed -n 's/.*release .*, V/CUDA /p')
# pip's toolkit has its libraries where nvcc does not look.
toolkit_libraries := $(shell lib=$$(dirname $(found_nvcc))/../lib; [ -f "$$lib/libcudart_static.a" ] && echo "'$$lib'")
gpu_sms = $(shell timeout 20 nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -x '[0-9.]*')
sms := $(sort $(subst .,,$(subst sm_,,$(subst $(comma), ,$(subst ;, ,$(or $(SMS),$(if $(other_cpu),,$(gpu_sms))))))))

# Hidden folders, output, packages and any folder that is a project of its own are left out. A ? stands
# for punctuation, to which make or the shell would give a meaning.
project_marks := Makefile cuda.mk CMakeFiles pyvenv.cfg conda-meta
all_files := $(shell find . ! -name . \( -name '.*' -o -path ./bin -o -path ./build -o -name node_modules \) -prune \
    -o \( $(project_marks:%=-name % -o) -name '*.c*' -o -type d -name 'inc*' \) -print \
    | cut -c 3- | LC_ALL=C tr -c 'A-Za-z0-9._+@/ \n\200-\377-' '?' | tr ' ' '|')
left_out := inc/starter/ $(dir $(filter $(addprefix %/,$(project_marks)),$(all_files)))
all_files := $(sort $(filter-out $(left_out:=%),$(all_files)))
found_sources := $(subst |,?,$(filter %.cu %.cpp %.cc %.cxx,$(all_files)))
include_options := $(foreach folder,. $(filter include inc %/include %/inc,$(all_files)),-I$(call as_path,$(folder)))
helper_headers := $(addprefix -I,$(wildcard $(common)/inc))
why_no_sources := There is no .cu or .cpp file in $(CURDIR)
builds_for = $(shell $(found_cxx) -dumpmachine 2>/dev/null | grep ^$(call quote,$(subst sbsa,aarch64,$(1))))
problem := $(or $(if $(filter 1,$(emu)),$(no_tool)),\
    $(if $(wildcard $(this_file)),,make cannot include cuda.mk through a path with a space: use a relative path),\
    $(if $(other_cpu),$(if $(call builds_for,$(other_cpu)),,TARGET_ARCH=$(other_cpu) needs a cross HOST_COMPILER)),\
    $(if $(has_kernels),$(if $(toolkit_version),,$(NVCC) does not run: set CUDA_PATH. $(no_tool))))
# A launch from a kernel takes relocatable code too, so a .cu file that fails gets a second try.
watch_over = $(if $(is_cuda),$(1) 2>$@.log && cat $@.log >&2 || $(1) -rdc=true,$(1)) $(after_failure)
run_with = $(Q)$(1) $(if $(wildcard /dev/nvidia* /dev/dxg),,$(after_failure))
test_with = $(call run_with,$(if $(SMOKE_TIMEOUT),timeout $(call quote,$(value SMOKE_TIMEOUT))) $(1))
take_turn = $(shell exec 9>$(1) && flock 9 && { while [ -e /proc/$$PPID/cwd ]; do sleep 0.05; done >/dev/null 2>&1 & })

profile compile_commands.json emulator $(filter headers,$(goals)): FORCE
	$(error $(no_tool))
endif

# ---- 5. Before the first rule runs ---------------------------------------------------------------

$(call set_default,SOURCES,$$(found_sources))
odd_sources = $(strip $(foreach file,$(named_sources),$(if $(findstring ?,$(file))$(filter -%,$(file)),$(file))))
command_marks := $(findstring `,$(CURDIR))$(findstring $$$(firstword ( )),$(CURDIR))

# What is wrong stops make only when there is something to build, so `make help` and `make clean` still work.
set_late = $(filter-out $(as_included),$(early_settings))
why_not = $(or $(problem),$(if $(TOOLS_ONLY),,$(or \
    $(if $(set_late),Set $(firstword $(subst =, ,$(set_late))) above the line that includes cuda.mk),\
    $(and $(library_kind),$(filter run test sanitize profile,$(goals)),$(program_name) is a library: it cannot be run),\
    $(if $(emulated),,$(and $(has_kernels),$(command_marks),nvcc would run part of $(CURDIR): move or rename it)),\
    $(if $(odd_sources),make cannot handle the spaces or punctuation (shown as ?) in $(odd_sources): rename the file),\
    $(if $(named_sources)$(SHARED_SOURCES),,$(why_no_sources)))))
stop_on_problem = $(if $(why_not),$(error $(why_not)))

# Two makes that would write one program take turns: a process holds a lock until this make ends. The
# makes that this one starts take turns among themselves, with the next lock.
locked_folders ?= $(obj)
lock_name = $(subst $(space),_,$(abspath $(1)))
lock_in = $(1)/.lock$(words $(filter $(call lock_name,$(1)),$(value CUDA_MK_LOCKS)))
make_letters := $(filter-out --%,$(firstword -$(MAKEFLAGS)))
only_asks := $(findstring n,$(make_letters))$(findstring q,$(make_letters))
build_goals := $(if $(only_asks)$(problem),,$(filter-out help clean compile_commands.json emulator% headers,$(goals)))
ifneq ($(and $(build_goals),$(locked_folders)),)
$(shell mkdir -p $(locked_folders))
lock_holder := $(if $(MAKE_RESTARTS),,$(call take_turn,$(sort $(foreach dir,$(locked_folders),$(call lock_in,$(dir))))))
export CUDA_MK_LOCKS := $(value CUDA_MK_LOCKS) $(foreach folder,$(locked_folders),$(call lock_name,$(folder)))
$(if $(TOOLS_ONLY),,$(shell pwd -P >$(obj)/.owner))
endif

-include $(patsubst %.command,%.d,$(shell find $(obj) -name '*.o.command' -size +0 2>/dev/null))
unexport set_default take_turn escaped_words locked_folders tool_subject # even if your Makefile exports all

##
## Variables, from the command line or the environment:
##   CUDA_PATH=DIR         the CUDA toolkit to use; NVCC names its compiler
##   HOST_COMPILER=g++-12  the C++ compiler to use
##   SMS="80 90"           GPU architectures to build for (default: those present, or else all); or GENCODE_FLAGS
##   TARGET_ARCH=aarch64   cross-compile, as for a Jetson
##   dbg=1                 build for a debugger
##   emu=1, emu=0          force or forbid running kernels on the CPU
##   estimate=1            for `make profile` on the CPU: count a few blocks of each large grid, and scale
##   verbose=1             show each command
##   SMOKE_TIMEOUT=60      seconds after which `make test` gives up on a program
##   ARGS="..."            arguments for the programs that are run
##   NVCCFLAGS             more options for nvcc; also EXTRA_NVCCFLAGS
##   CPPFLAGS, CXXFLAGS    more options for the C++ compiler; also EXTRA_CCFLAGS and INCLUDES, and CFLAGS for C
##   LDFLAGS, LDLIBS       more options and libraries, such as LDLIBS=-lcublas; also EXTRA_LDFLAGS and LIBRARIES
