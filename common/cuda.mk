# Builds the .cu and .cpp files in and below the current folder into one program,
# bin/<os>/<config>/<folder name>. `make help` lists the goals and variables.
#
# Use it as your Makefile, or write `include path/to/cuda.mk` in yours. It has to work when copied
# alone, so finding the tools (part 1) and the rules (part 2) share this file. It keeps to what
# GNU Make 3.81 and BSD utilities have.

this_file := $(lastword $(MAKEFILE_LIST))
common := $(patsubst %/,%,$(dir $(this_file)))
ifeq ($(wildcard $(this_file)),)
$(error make cannot include cuda.mk through a path with a space: use a relative path, or copy the common folder into your project)
endif

# These names are too ordinary to be taken from the environment.
is_unset = $(filter undefined environment,$(origin $(1)))
problem :=
emulated :=
ifneq ($(call is_unset,BIN_DIR),)
BIN_DIR := bin
endif
TOOLKIT_DIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/cuda-starter/toolkit

empty :=
space := $(empty) $(empty)
comma := ,
open := (
# $(call quote,text) is one shell word that stands for exactly that text.
quote = '$(subst ','\'',$(1))'
# The same for a path, whose leading ~ some shells leave as it is.
quote_path = $(subst ^'~,"$$HOME"',$(if $(filter ~/%,$(firstword $(1)/)),^)$(call quote,$(1)))
goals := $(or $(MAKECMDGOALS),all)
Q := $(if $(filter 1,$(verbose)),,@)

$(foreach switch,dbg emu verbose,$(if $(filter-out 0 1,$($(switch))),\
    $(error $(switch)=$($(switch)) is not understood: use $(switch)=1 or $(switch)=0)))

# ---- Part 1: the tools ---------------------------------------------------------------------------
# A found_* variable that is already set is not looked for again, which is how a parent make hands
# its findings down. What is wrong goes into `problem` and stops make only when there is something
# to compile, so that `make help`, `make clean` and `make doctor` work on a broken machine.

# Prints the first nvcc in the documented order. A toolkit that the user named is the only candidate.
# nvcc finds its other parts beside itself, so a lone link to it is followed.
toolkit_setting := $(if $(CUDA_PATH),CUDA_PATH,$(if $(CUDA_HOME),CUDA_HOME))
find_nvcc = \
    try() { \
        [ -f "$$1" ] && [ -x "$$1" ] && cd "$${1%/*}" >/dev/null || return; \
        if [ -L nvcc ] && [ ! -f nvcc.profile ]; then real=$$(readlink -f nvcc) && [ -f "$$real.profile" ] && cd "$${real%/*}"; fi; \
        printf '%s\n' "$$PWD/nvcc"; exit; \
    }; \
    newest() { printf '%s\n' "$$@" | sed 's/.*-\([0-9]*\)\.*\([0-9]*\).*/0\1 0\2 &/' | sort -k1,1nr -k2,2nr | cut -d' ' -f3- \
        | while read -r nvcc; do try "$$nvcc"; done | grep . && exit; }; \
    $(if $(toolkit_setting),try $(call quote_path,$($(toolkit_setting)))/bin/nvcc; exit;) \
    try $(call quote_path,$(TOOLKIT_DIR))/current/bin/nvcc; \
    try "$$(command -v nvcc)"; \
    [ -z "$$CONDA_PREFIX" ] || try "$$CONDA_PREFIX/bin/nvcc"; \
    for prefix in "$$VIRTUAL_ENV" "$$CONDA_PREFIX" "$$(dirname "$$(command -v python3)")/.." "$$HOME/.local"; do \
        for nvcc in "$$prefix"/lib/python3*/*-packages/nvidia/cu[0-9]*/bin/nvcc; do \
            [ -z "$$prefix" ] || try "$$nvcc"; \
        done; \
    done; \
    cd $(call quote,$(SYSTEM_ROOT)/) || exit; \
    try usr/local/cuda/bin/nvcc; \
    newest usr/local/cuda-*/bin/nvcc; \
    try opt/cuda/bin/nvcc; \
    for nvcc in opt/nvidia/hpc_sdk/*/*/compilers/bin/nvcc; do last=$$nvcc; done; try "$$last"

# Prints "yes" at any sign of an NVIDIA GPU, working or not: a broken GPU must fail, not be emulated.
find_gpu_sign = \
    sign() { for file; do [ -e "$$file" ] && echo yes && exit; done; }; \
    root=$(call quote,$(SYSTEM_ROOT)); \
    sign "$$root"/dev/nvidia* "$$root"/proc/driver/nvidia "$$root"/etc/nv_tegra_release \
         "$$root"/usr/lib*/libcuda.so.1 "$$root"/usr/lib/*/libcuda.so.1 "$$root"/usr/lib/wsl/lib/libcuda.so.1; \
    grep -l 0x10de "$$root"/sys/bus/pci/devices/*/vendor 2>/dev/null | while read -r vendor; do \
        grep -q '^0x03' "$${vendor%/*}/class" && echo yes; \
    done; \
    [ -n "$$root" ] || /sbin/ldconfig -p 2>/dev/null | grep -v /stubs/ | sed -n 's/.*libcuda\.so\.1 .*/yes/p'; \
    IFS=:; for folder in $$LD_LIBRARY_PATH; do sign "$$folder/libcuda.so.1"; done

# A sick driver or compiler can block, and make must get far enough to run the doctor.
limited := $$(command -v timeout >/dev/null && echo timeout -s KILL 20)

# Prints the architectures of the GPUs present.
find_gpu_sms = \
    PATH=$$PATH:/usr/lib/wsl/lib $(limited) nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
        | tr -d '.\r' | grep -x '[0-9][0-9]*' \
    || $(limited) "$$(dirname $(nvcc))/__nvcc_device_query" 2>/dev/null | tr , '\n' | grep -x '[1-9][0-9]*'

# Prints the first of the compilers $(2) for which the command $(1) works, given it as $cxx. It gives
# up after one that had to be killed.
find_compiler = \
    for name in $(2); do \
        cxx=$$(command -v "$$name") || continue; \
        case $$cxx in (/*) ;; (*) cxx=$$PWD/$$cxx ;; esac; \
        $(1) >/dev/null 2>&1 && printf '%s\n' "$$cxx" && break; \
        [ $$? != 137 ] || break; \
    done

# An activated conda environment names its compiler in NVCC_PREPEND_FLAGS. It becomes our first
# candidate and leaves the variable, so that nvcc is not given two.
prepended_flags := $(subst -ccbin$(space),-ccbin=,$(strip $(NVCC_PREPEND_FLAGS)))
prepended_compiler := $(patsubst -ccbin=%,%,$(filter -ccbin=%,$(prepended_flags)))
override NVCC_PREPEND_FLAGS := $(filter-out -ccbin=%,$(prepended_flags))
export NVCC_PREPEND_FLAGS
compilers = $(if $(HOST_COMPILER),$(call quote,$(HOST_COMPILER)),$(1) $(usual_compilers) $(2))
usual_compilers = $(call quote,$(CXX)) g++ $(addprefix g++-,16 15 14 13 12 11 10 9 8) \
    clang++ $(addprefix clang++-,22 21 20 19 18 17 16 15 14 13 12 11 10) c++

ifeq ($(origin found_os),undefined)
found_os := $(shell uname -s | tr A-Z a-z | sed -e 's/^mingw.*/windows/' -e 's/^msys.*/windows/' -e 's/^cygwin.*/windows/')
ifeq ($(filter 1,$(emu))$(HOST_ONLY),)
found_nvcc := $(shell $(find_nvcc))
found_gpu := $(firstword $(shell $(find_gpu_sign)))
endif
endif
nvcc = $(call quote,$(found_nvcc))
bad_toolkit_setting := $(if $(found_nvcc),,$(toolkit_setting))

# With no sign of a GPU, goals that run a program emulate, and so do all goals if nvcc is missing too.
ifneq ($(HOST_ONLY),)
# A program with no kernels has nothing to emulate.
else ifneq ($(emu),)
emulated := $(filter 1,$(emu))
else ifeq ($(found_gpu)$(bad_toolkit_setting),)
ifneq ($(wildcard $(common)/emu/emu.mk),)
emulated := $(if $(found_nvcc),$(if $(filter run test sanitize bench,$(goals)),1),1)
emulator_chosen := $(emulated)
endif
endif

ifneq ($(emulated)$(HOST_ONLY),)

ifeq ($(origin found_cxx),undefined)
# The doctor has to build even where a wrong HOST_COMPILER is what it will find.
found_cxx := $(shell $(call find_compiler,$(limited) "$$cxx" -std=c++17 -E -x c++ /dev/null,\
    $(call compilers) $(if $(HOST_ONLY),$(usual_compilers))))
endif
ifeq ($(found_cxx),)
problem := $(if $(HOST_COMPILER),HOST_COMPILER=$(HOST_COMPILER) is not a C++17 compiler that runs here,No C++17 compiler was found: install g++ or clang++)
endif

else ifeq ($(found_os),windows)
problem := On Windows, build with CMake and Visual Studio, or run make inside WSL 2
else ifneq ($(bad_toolkit_setting),)
problem := $(toolkit_setting)=$($(toolkit_setting)) holds no bin/nvcc: set it to the folder of a CUDA toolkit, or unset it
else ifeq ($(found_nvcc),)
problem := No CUDA toolkit was found: install one (`make toolkit` in CUDA Starter does), or set CUDA_PATH to its folder
else

nvcc_version := $(shell $(limited) $(nvcc) --version 2>/dev/null | sed -n 's/.*release .*V\([0-9.]*\).*/\1/p')
supported_sms := $(if $(nvcc_version),$(shell $(limited) $(nvcc) --list-gpu-code 2>/dev/null | sed -n 's/^sm_//p' | sort -n))

# The toolkit's own headers judge each compiler, so there is no table of versions to go stale.
ifeq ($(origin found_cxx)$(if $(supported_sms),,broken),undefined)
found_cxx := $(shell $(call find_compiler,NVCC_PREPEND_FLAGS=$(call quote,$(NVCC_PREPEND_FLAGS)) \
    $(limited) $(nvcc) -ccbin "$$cxx" $(filter %allow-unsupported-compiler,$(EXTRA_NVCCFLAGS)) -std=c++17 -E -x cu /dev/null,\
    $(call compilers,$(prepended_compiler) "$$NVCC_CCBIN","$$(dirname $(nvcc))"/*-conda-*-c++)))
found_gpu_sms := $(if $(SMS),,$(if $(found_gpu),$(sort $(shell $(find_gpu_sms)))))
endif

# Each architecture is built as machine code and as PTX, which the driver compiles for later GPUs.
# So a GPU that is newer than the toolkit gets the closest architecture below its own, and a machine
# with no GPU gets the first of each generation, whose code the rest of that generation also runs.
closest_sm = $(shell printf '%s\n' $(supported_sms) | awk '$$1 <= $(1) { best = $$1 } END { print best }')
ifneq ($(SMS),)
sms := $(subst .,,$(patsubst sm_%,%,$(subst $(comma), ,$(subst ;, ,$(SMS)))))
else ifneq ($(found_gpu_sms),)
sms := $(sort $(foreach sm,$(found_gpu_sms),$(call closest_sm,$(sm))))
else
sms := $(shell printf '%s\n' $(supported_sms) | awk '!seen[int($$1 / 10)]++')
endif
unknown_sms := $(filter-out $(supported_sms) $(supported_sms:=a) $(supported_sms:=f),$(sms))

ifeq ($(and $(nvcc_version),$(supported_sms)),)
problem := $(found_nvcc) does not run, or is older than CUDA 11.8: set CUDA_PATH to a working toolkit
else ifeq ($(found_cxx),)
problem := CUDA $(nvcc_version) $(if $(HOST_COMPILER),cannot use HOST_COMPILER=$(HOST_COMPILER),accepts none of the C++ compilers installed): \
    install a g++ that it supports, or name one with HOST_COMPILER=. nvcc says: \
    $(shell NVCC_PREPEND_FLAGS= $(limited) $(nvcc) -ccbin $(call quote,$(or $(HOST_COMPILER),g++)) -E -x cu /dev/null 2>&1 >/dev/null \
        | grep -i -E 'error|fatal|no such' | head -n 1)
else ifneq ($(unknown_sms),)
problem := CUDA $(nvcc_version) cannot build for SMS="$(unknown_sms)": choose from $(supported_sms), or use another toolkit
else ifeq ($(strip $(sms)),)
problem := CUDA $(nvcc_version) no longer builds for this GPU (sm_$(firstword $(found_gpu_sms))): \
    use CUDA 12.9 for Maxwell, Pascal and Volta, or 11.8 for Kepler
endif

endif

cxx = $(call quote,$(found_cxx))
stop_on_problem = $(if $(problem),$(error $(problem)))
config := $(if $(emulated),emu)$(if $(filter 1,$(dbg)),debug,release)
out := $(BIN_DIR)/$(found_os)/$(config)
# What a parent make passes to its children.
findings = emu=$(if $(emulated),1,0) $(foreach name,os nvcc gpu cxx gpu_sms,found_$(name)=$(call quote,$(found_$(name))))

finish_compile_commands = { echo [; sed '$$!s/$$/,/' $@.tmp; echo ]; } >$@ && rm $@.tmp && echo '  wrote $@'

ifneq ($(and $(emulator_chosen),$(filter all run test sanitize bench,$(goals))),)
$(info No NVIDIA GPU was found, so kernels are emulated on the CPU. emu=0 forbids that.)
endif

define variables_help

Variables, from the command line or the environment:
  CUDA_PATH=DIR         the CUDA toolkit to use
  HOST_COMPILER=g++-12  the C++ compiler to use
  SMS="80 90"           GPU architectures to build for (default: those present, or else all)
  dbg=1                 build for a debugger
  emu=1, emu=0          force or forbid running kernels on the CPU
  verbose=1             show each command
  ARGS="..."            arguments for the programs that are run
  EXTRA_NVCCFLAGS       more options for nvcc
  CPPFLAGS, CXXFLAGS    more options for the preprocessor and the C++ compiler
  LDFLAGS, LDLIBS       more options and libraries for the linker, such as LDLIBS=-lcublas
endef

# ---- Part 2: the rules ---------------------------------------------------------------------------
ifndef TOOLS_ONLY

ifneq ($(call is_unset,PROGRAM),)
PROGRAM := $(shell basename "$$(pwd)")
endif

# Lists the paths that match $(1), leaving out hidden folders, output, and whatever is a project,
# a build tree or an environment of its own.
find_in_project = $(shell find . ! -name . \( -name '.*' -o -path ./bin -o -path ./build -o -type d -exec sh -c \
    'for mark in Makefile cuda.mk emu.mk CMakeCache.txt pyvenv.cfg conda-meta; do [ -e "$$1/$$mark" ] && exit; done' - {} \; \) \
    -prune -o \( $(1) \) -print | sed -e 's|^\./||' -e 's|^-|?|' -e 's|[][ :;%=$$&|<>()*?"'\''`\\]|?|g' | tr '\043' '?' | sort)
ifneq ($(call is_unset,SOURCES),)
SOURCES := $(call find_in_project,-name '*.cu' -o -name '*.cpp' -o -name '*.cc' -o -name '*.cxx')
endif
includes := $(addprefix -I,. $(call find_in_project,-type d \( -name include -o -name inc \)) $(wildcard $(common)/inc))

odd_sources := $(strip $(foreach source,$(SOURCES),$(if $(findstring ?,$(source)),$(source))))
ifneq ($(odd_sources),)
problem := make cannot handle the spaces or punctuation (shown as ?) in $(odd_sources): rename the file
SOURCES :=
else ifeq ($(SOURCES),)
problem := There is no .cu or .cpp file in $(CURDIR)
endif

# A folder's name may hold characters that a make target cannot, so the program is never a target:
# the file `linked` stands in for it, in a folder whose name is made safe.
safe_name := $(shell printf %s $(call quote,$(PROGRAM)) | LC_ALL=C tr -c 'A-Za-z0-9._-' _)
obj = $(out)/.obj/$(safe_name)
program = $(call quote,$(out)/$(PROGRAM))
objects = $(SOURCES:%=$(obj)/%.o)

standard = $(subst gnu++,c++,$(lastword -std=c++17 $(filter -std=%,$(CXXFLAGS))))
host_flags = $(if $(filter 1,$(dbg)),-g,-O2) $(CPPFLAGS) $(filter-out -std=%,$(CXXFLAGS))
# Options such as -fopenmp and -pthread concern the linker too.
link_flags = $(filter -f% -m% -pthread -stdlib=% --coverage,$(CXXFLAGS)) $(LDFLAGS)
cxx_version := $(if $(found_cxx),$(shell $(cxx) --version 2>/dev/null | head -n 1))

.DEFAULT_GOAL := all
.PHONY: all run test sanitize clean help FORCE
.SUFFIXES:
.SECONDEXPANSION:
ifneq ($(filter clean,$(goals)),)
.NOTPARALLEL:
endif

# Each way of building defines compile_cuda, compile_cpp and link, which write to $@.tmp, and the
# settings (cuda_, cpp_ and link_settings) whose change must make them run again.
ifneq ($(emulated),)

ifeq ($(wildcard $(common)/emu/emu.mk),)
problem := emu=1 needs the emulator: copy the folder common/emu of CUDA Starter next to $(this_file)
else
include $(common)/emu/emu.mk
endif

else ifneq ($(HOST_ONLY),)

label := c++
cpp_command = $(cxx) $(standard) $(includes) $(host_flags)
compile_cpp = $(cpp_command) $(depend) -c $< -o $@.tmp
link = $(cxx) $(link_flags) $(objects) $(LDLIBS) -pthread $(if $(filter linux,$(found_os)),-ldl) -o $@.tmp
cpp_settings = $(cxx_version) $(cpp_command)
link_settings = $(link_flags) $(LDLIBS)
sanitize_program = $(error $(PROGRAM) has no kernels to sanitize)

else

label := nvcc
ifneq ($(findstring `,$(CURDIR))$(findstring $$$(open),$(CURDIR)),)
problem := nvcc gives this folder's path to a shell, which would take part of it for a command: move or rename $(CURDIR)
endif
# Calling a device function in another file takes relocatable code, which can cost a little speed,
# so it is on only where there is another file.
device_flags = $(foreach sm,$(sms),'-gencode=arch=compute_$(sm),code=[sm_$(sm),compute_$(sm)]') \
    $(if $(word 2,$(filter %.cu,$(SOURCES))),-rdc=true) $(line_flags)
# nvcc cannot write line information for a path with a double quote or a backslash in it.
line_flags = $(if $(findstring ",$(CURDIR))$(findstring \,$(CURDIR)),,$(if $(filter 1,$(dbg)),-G,-lineinfo))
# nvcc splits options at commas and claims some of gcc's for itself, so the host compiler reads its
# options from a response file that nvcc never looks into.
nvcc_command = $(nvcc) -ccbin $(cxx) -Wno-deprecated-gpu-targets -Xcompiler @$(obj)/$(1).options
cuda_options = $(host_flags)
cpp_options = $(host_flags)
# $(call toolkit_folder,folders,file) is the first of the toolkit's folders that holds the file. Our
# nvcc may be a script that calls the real one, which then has to say where it is.
toolkit_folder = $(if $(problem),,$(shell bin=$$(dirname $(nvcc)); \
    [ -f "$$bin/nvcc.profile" ] || bin=$$($(limited) $(nvcc) -ccbin $(cxx) --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^.. _HERE_=//p' | head -n 1); \
    cd "$$bin/.." && for folder in $(1); do [ -f "$$folder/$(2)" ] && cd "$$folder" >/dev/null && pwd && break; done))
# The libraries of a pip or conda toolkit are where neither nvcc nor the loader looks by itself.
toolkit_libs := $(call toolkit_folder,targets/*/lib lib64 lib,libcudart_static.a)
link_options = $(link_flags) $(if $(toolkit_libs),-L$(call quote,$(toolkit_libs)) \
    $(if $(LDLIBS),-Xlinker -rpath -Xlinker $(call quote,$(toolkit_libs))))

compile_cuda = $(call nvcc_command,cuda) $(standard) $(includes) $(device_flags) --threads 0 $(EXTRA_NVCCFLAGS) $(depend) -c $< -o $@.tmp
compile_cpp = $(call nvcc_command,cpp) $(standard) $(includes) $(EXTRA_NVCCFLAGS) $(depend) -c $< -o $@.tmp
link = $(call nvcc_command,link) -forward-unknown-to-host-compiler $(device_flags) $(EXTRA_NVCCFLAGS) $(objects) $(LDLIBS) -lpthread -ldl -o $@.tmp
cpp_settings = $(found_nvcc) $(nvcc_version) $(found_cxx) $(cxx_version) $(standard) $(includes) $(host_flags) \
    $(NVCC_PREPEND_FLAGS) $(EXTRA_NVCCFLAGS) $(NVCC_APPEND_FLAGS)
cuda_settings = $(cpp_settings) $(device_flags)
link_settings = $(link_options) $(LDLIBS)

# clang reads the toolkit's headers for editors. It wants a header and a macro that some toolkits lack,
# and has only some of the loads and stores with cache hints.
toolkit_include = $(or $(call toolkit_folder,targets/*/include include,cuda_runtime.h),/usr/include)
editor_includes = -isystem $(call quote,$(toolkit_include)) -isystem $(call quote,$(toolkit_include)/cccl)
editor_cuda = --cuda-path=$(call quote,$(toolkit_include)/..) -Wno-unknown-cuda-version \
    -D_NV_RSQRT_SPECIFIER= -idirafter $(BIN_DIR)/.editor -include cache_hints.h
editor_files = mkdir -p $(BIN_DIR)/.editor && touch $(BIN_DIR)/.editor/curand_mtgp32_kernel.h && { \
    printf 'template <class T> __device__ T __ld%s(const T*);\n' ca cg cs cv lu; \
    printf 'template <class T, class V> __device__ void __st%s(T*, V);\n' cg cs wb wt; } >$(BIN_DIR)/.editor/cache_hints.h

define sanitize_program
@PATH=$$(dirname $(nvcc)):$$PATH; \
command -v compute-sanitizer >/dev/null || { echo 'compute-sanitizer is not part of this toolkit: install it, or use emu=1' >&2; exit 1; }; \
for tool in memcheck racecheck synccheck; do \
    echo "compute-sanitizer --tool $$tool" $(program); \
    compute-sanitizer --tool $$tool --error-exitcode 1 $(program) $(or $(ARGS),$(SANITIZE_ARGS)) || exit; \
done
endef

endif

test_program ?= $(Q)$(program) $(ARGS)

all: $(obj)/linked

run: all
	$(Q)$(program) $(ARGS)

test: all
	$(test_program)
	@printf 'Test passed: %s%s\n' $(program) '$(if $(emulated), (emulated on the CPU; no GPU was tested))'

sanitize: all
	$(sanitize_program)

# A stamp holds the settings of the last build. It is compared here and written only by its recipe,
# so `make -n` and `make -q` tell the truth. The second expansion sees variables set after this file.
settings_text = $(call quote,$(strip $($(1)_settings) $(if $(filter link,$(1)),$(objects))))
if_changed = $(if $(problem),FORCE,$(shell [ "$$(cat $(1) 2>/dev/null)" = $(call settings_text,$(2)) ] || echo FORCE))
$(obj)/cuda.stamp $(obj)/cpp.stamp $(obj)/link.stamp: $(obj)/%.stamp: $$(call if_changed,$$@,$$*)
	$(stop_on_problem)
	@mkdir -p $(@D)
	$(if $($*_options),$(Q)printf '%s\n' $($*_options) | sed 's/[\\ "'\'']/\\&/g',@:) >$(obj)/$*.options
	@printf '%s\n' $(call settings_text,$*) >$@

# Output gets its real name only once it is whole, so an interrupted build leaves nothing that looks
# finished.
depend = -MMD -MP -MT $@ -MF $@.d.tmp
define compile
@mkdir -p $(@D)
@echo '  $(label) $<$(2)'
$(Q)$(1)
@mv -f $@.d.tmp $@.d && mv -f $@.tmp $@
endef

$(filter %.cu.o,$(objects)): $(obj)/%.o: % $(obj)/cuda.stamp
	$(call compile,$(compile_cuda),$(if $(sms), (CUDA $(nvcc_version) for $(addprefix sm_,$(sms)))))

$(filter-out %.cu.o,$(objects)): $(obj)/%.o: % $(obj)/cpp.stamp
	$(call compile,$(compile_cpp))

# A program that is newer than its stand-in was put there by something else, such as CMake.
$(obj)/linked: $(objects) $(obj)/link.stamp $$(wildcard $$(filter %.a %.o %.so,$$(LDLIBS))) \
    $(shell [ -f $(program) ] && [ -z "$$(find $(program) -newer $(obj)/linked 2>&1)" ] || echo FORCE)
	$(Q)$(link)
	@mv -f $@.tmp $(program) && touch $@
	@printf '  built %s\n' $(program)

-include $(objects:=.d)

# clangd does not understand nvcc's options, so each file gets clang's. compile-entries prints one
# entry a line, so that several programs can share a file.
.PHONY: compile-entries compile_commands.json
compile-entries:
	$(stop_on_problem)
	@$(editor_files)
	@text() { printf '%s\n' "$$1" | sed -e 's/[\\"]/\\&/g' -e 's/.*/"&"/'; }; \
	for file in $(SOURCES) $(call find_in_project,-name '*.cuh' -o -name '*.h' -o -name '*.hpp'); do \
	    case $$file in \
	        $(if $(HOST_ONLY),*,*.cpp | *.cc | *.cxx)) set -- -x c++ ;; \
	        *) set -- -x cuda --cuda-host-only -nocudalib $(editor_cuda) ;; \
	    esac; \
	    printf '{"directory": %s, "file": %s, "arguments": ["clang++"' "$$(text "$$PWD")" "$$(text "$$file")"; \
	    for word in "$$@" $(standard) $(includes) $(editor_includes) -Wno-pragma-once-outside-header $(CPPFLAGS) \
	        $(filter -D% -U% -I%,$(CXXFLAGS) $(EXTRA_NVCCFLAGS)) -c "$$file"; do printf ', %s' "$$(text "$$word")"; done; \
	    echo ']}'; \
	done

compile_commands.json:
	@$(MAKE) -s --no-print-directory -f $(firstword $(MAKEFILE_LIST)) compile-entries >$@.tmp || { rm -f $@.tmp; exit 1; }
	@$(finish_compile_commands)

# Other files in bin are the user's, so folders go only if they are then empty.
clean:
	$(Q)for folder in $(addprefix $(BIN_DIR)/$(found_os)/,release debug emurelease emudebug/sanitize emudebug); do \
	    [ ! -d $$folder/.obj/$(safe_name) ] || rm -f $$folder/$(call quote,$(PROGRAM)); \
	    rm -rf $$folder/.obj/$(safe_name) $$folder/.obj/.emulator; \
	    rmdir $$folder/.obj $$folder $(BIN_DIR)/$(found_os) $(BIN_DIR) 2>/dev/null; \
	done; true

define goals_help
Goals:
  make                  build the program into $(out)
  make run              build it and run it
  make test             run it, and fail unless its exit status is 0
  make sanitize         run it under tools that find memory errors and races
  make compile_commands.json
                        tell clangd, and so editors, how to read the source
  make clean            remove what make built
endef

help:
	@: $(info $(goals_help))$(info $(variables_help))

endif
