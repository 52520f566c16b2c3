# The contributors' goals: check, lint and format. .ci/install fetches what they need into TOOLS.

TOOLS ?= $(HOME)/.cache/cuda-starter-ci
LLVM := $(TOOLS)/llvm/bin
PYTHON_TOOLS := $(TOOLS)/python/bin
WORK := $(abspath ../bin/check)
export TOOLS WORK
# The tests share one tool and one emulator for each compiler, and leave the user's own alone.
export XDG_DATA_HOME := $(WORK)/data
ifneq ($(word 2,$(WORK)),)
$(error The contributors' goals need a checkout with no space in its path)
endif

# Warnings are errors here, and never for users.
warnings := -Wall -Wextra -Werror
export EMULATOR_CXXFLAGS := $(warnings)
STRICT := CXXFLAGS='$(warnings)' EXTRA_NVCCFLAGS=--Werror=all-warnings

# The top Makefile names the doctor, and the suites take its name from there.
export DOCTOR_SAMPLE := $(shell sed -n 's/^doctor_sample := //p' ../Makefile)
doctor_sources := $(wildcard ../common/doctor/*.cpp ../common/doctor/*/*.cpp)

.PHONY: check check-quick lint lint-python lint-headers lint-tool format emulated clang-emulator toolkits doctor unit stand-ins FORCE

# ---- What the tests share ------------------------------------------------------------------------

# Making a project is what stores the emulator for the user.
store_emulator = rm -rf $(1)/project && $(MAKE) -C .. BIN_DIR=$(1) new DIR=$(1)/project >/dev/null

emulated:
	$(MAKE) -C .. $(STRICT) BIN_DIR=$(WORK) emu=1 emulator all >/dev/null
	+$(call store_emulator,$(WORK))

clang-emulator: emulated
	$(MAKE) -C .. BIN_DIR=$(WORK)/clang++ HOST_COMPILER=clang++ emulator >/dev/null
	+$(call store_emulator,$(WORK)/clang++)

# Each builds all the samples, and the newest does so for its oldest and newest architecture.
export TOOLKITS := 12.0 12.9 13.2
toolkits: $(addprefix toolkit-,$(TOOLKITS))
toolkit-%: emulated
	$(MAKE) -C .. $(STRICT) CXXFLAGS='$(warnings) -O0' BIN_DIR=$(WORK)/cuda-$* emu=0 CUDA_PATH=$(TOOLS)/cuda-$* built \
	    SMS='$(if $(filter 12.%,$*),80,75 120)' built_samples='$$(gpu_samples)' >/dev/null

doctor: emulated
	$(MAKE) -C ../samples/$(DOCTOR_SAMPLE) $(STRICT) BIN_DIR=$(WORK) >/dev/null

# The emulator stands in for the runtime, so the CUDA-aware headers are tested too.
unit: emulated
	$(MAKE) -C unit -f ../../common/cuda.mk $(STRICT) BIN_DIR=$(WORK) emu=1 CXXFLAGS='$(warnings) -O0' \
	    SHARED_SOURCES='$(addprefix ../,$(doctor_sources) ../samples/*/tests/unit.h)' LDLIBS='-lgmock -lgtest -lgtest_main' >/dev/null

stand-ins: $(WORK)/driver/libcuda.so.1
$(WORK)/driver/libcuda.so.1: fixtures/driver/driver.cpp
	mkdir -p $(@D)
	$(CXX) -std=c++17 $(warnings) -shared -fPIC $< -o $@
	cp $@ $(@D)/libnvidia-ml.so.1

$(WORK)/fuzz/doctor: fuzzed := $(doctor_sources)
$(WORK)/fuzz/%: fuzz/%.cpp $(wildcard ../common/emu/nvcc/rewriter/*.h ../common/emu/nvcc/rewriter/*/*.h ../common/doctor/*.* ../common/doctor/*/*.*)
	mkdir -p $(@D)
	clang++ -std=c++17 $(warnings) -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I../common/inc \
	    $(addprefix -include ,$(fuzzed)) $< -o $@

# ---- check ---------------------------------------------------------------------------------------

# A suite is such as cli/smoke, or samples/NAME/cli for samples/NAME/tests/cli.bats.
# The longest start first, so that the jobs end together.
longest := build/windows build/emulator build/plain cli/cccl build/slurm build/project samples/tensorMul/cli
SUITES ?= $(longest) $(filter-out $(longest),\
    $(basename $(wildcard build/*.bats cli/*.bats) $(subst /tests/,/,$(subst ../,,$(wildcard ../samples/*/tests/*.bats)))))
logs := $(SUITES:%=$(WORK)/logs/%.log)
suite_file = $(if $(filter samples/%,$(1)),../$(dir $(1))tests/$(notdir $(1)),$(1)).bats

needs := $(SUITES:%=needs/%)
.PHONY: $(needs)
$(needs): emulated
needs/cli/samples $(filter needs/samples/%,$(needs)): toolkit-13.2 doctor stand-ins
$(filter-out needs/cli/smoke needs/cli/units,$(filter needs/cli/%,$(needs))) needs/build/emulator needs/build/course: clang-emulator
needs/build/plain needs/build/slurm: toolkit-13.2 stand-ins
needs/build/toolkit needs/build/tools: doctor stand-ins
needs/cli/units: unit
needs/cli/fuzz: $(WORK)/fuzz/rewriter $(WORK)/fuzz/doctor
needs/build/versions: toolkits stand-ins

# A suite that breaks off without naming a failed test still counts as one.
$(logs): $(WORK)/logs/%.log: FORCE
	mkdir -p $(@D)
	env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS bats --tap --timing --print-output-on-failure $(call suite_file,$*) >$@ 2>&1 </dev/null \
	    || grep -q '^not ok' $@ || echo 'not ok $* did not run to its end' >>$@
	echo '$*:' && cat $@

check: $(needs)
	$(MAKE) $(logs)
	cat $(logs) | awk '/^ok.* # skip/ { skipped++; next } /^ok/ { passed++ } /^not ok/ { failed++ } \
	    END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed > 0 || passed == 0 }'

# The core, which needs none of the tools in TOOLS: the units, the smoke test and make's rules.
check-quick:
	$(MAKE) check SUITES='cli/units cli/smoke build/turns build/variables'

# ---- lint and format -----------------------------------------------------------------------------

files = $(shell cd .. && find $(1) -type f \( $(2) \) | sort)
code := $(call files,common samples tests,-name '*.h' -o -name '*.cuh' -o -name '*.cpp' -o -name '*.cu' -o -name '*.c')
scripts := $(call files,.ci common samples tests,-name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -name cuda-new -o -name slurm-hook -o -path '.ci/*')
python := $(call files,common samples tests,-name '*.py' -o -name cuda-fleet)

# clang-tidy reaches headers through the files that include them, and reads CUDA with the emulator's
# headers. The files that need NVIDIA's libraries get the toolkit's, as editors do.
# The changes of CUDA are left out, since they are meant not to compile.
# The runtime and the doctor are read as they are compiled, in lots, and the runtime's system layer again
# as for Windows.
in_lots := $(filter-out %/base/system.cpp,$(patsubst ../%,%,$(wildcard ../common/emu/runtime/*/*.cpp ../common/emu/runtime/*/*/*.cpp)))
with_cccl := $(addprefix tests/,fixtures/thrust fixtures/cccl conformance/cub conformance/libcudacxx bench/patterns)
TIDIED ?= $(filter-out $(in_lots) $(doctor_sources:../%=%) $(addsuffix /%,$(with_cccl)) tests/fixtures/changes/%,$(filter %.cpp %.cu samples/%/tests/unit.h,$(code))) benchmarks $(with_cccl) \
    common/emu/include/cuda_emu/cccl.h
tidy_options = -std=c++17 -Icommon/inc -Icommon/emu/include -idirafter /usr/include
$(filter %.cu,$(TIDIED:%=tidy/%)): tidy_options += -x cuda --cuda-host-only -nocudalib -nocudainc -D__CUDACC__ \
    -Wno-unknown-cuda-version -include cuda_runtime.h -Xclang -fcuda-allow-variadic-functions -fgpu-rdc
$(filter %.h,$(TIDIED:%=tidy/%)): tidy_options += -x c++ -Wno-pragma-once-outside-header
tidy/common/emu/include/cuda_emu/cccl.h: tidy_options += -D__CUDACC__
tidy/tests/projects/pybind11/module.cu: tidy_options += $(addprefix -isystem ,$(TOOLS)/notebook/include $(wildcard $(TOOLS)/notebook/include/python3*))
tidy/common/emu/runtime/base/system.cpp: tidy_options = -std=c++17 --target=x86_64-w64-mingw32 -nostdinc \
    -isystem $(firstword $(wildcard $(LLVM)/../lib/clang/*/include)) \
    $(addprefix -idirafter ,$(shell x86_64-w64-mingw32-g++-posix -E -v -x c++ /dev/null 2>&1 | grep '^ /[^ ]*$$'))
tidy/samples/$(DOCTOR_SAMPLE)/main.cpp: tidy_options += $(addprefix -include ,$(doctor_sources:../%=%))
tidy/samples/$(DOCTOR_SAMPLE)/main.cpp: tidy_checks = --checks=-bugprone-suspicious-include
tidy/tests/fixtures/declarations_check.cpp: tidy_options = -std=c++17 -Icommon/inc -Wno-deprecated-declarations \
    -isystem $(wildcard $(TOOLS)/cuda-13.2/targets/*/include)

# $(call tidy,arguments) prints nothing unless it fails.
tidy = cd .. && said=$$($(LLVM)/clang-tidy --quiet $(1) 2>&1) || { echo "$$said"; exit 1; }

$(filter-out tidy/benchmarks $(with_cccl:%=tidy/%),$(TIDIED:%=tidy/%)): tidy/%: FORCE
	$(call tidy,$(tidy_checks) $* -- $(tidy_options))

tidy/benchmarks: FORCE
	$(MAKE) -C bench compile_commands.json emu=0 BIN_DIR=$(WORK) >/dev/null
	$(call tidy,-p tests/bench $(addprefix --extra-arg=-include$(CURDIR)/,$(wildcard ../samples/*/tests/bench.cuh)) tests/bench/chart.h)
	rm bench/compile_commands.json

$(with_cccl:%=tidy/%): tidy/%: FORCE
	$(MAKE) -C ../$* -f $(abspath ../common/cuda.mk) compile_commands.json emu=0 BIN_DIR=$(WORK) >/dev/null
	$(call tidy,-p $* $(filter $*/%.cu $*/%.cpp,$(code)))
	rm ../$*/compile_commands.json

ruff = cd .. && $(PYTHON_TOOLS)/ruff $(1) --quiet --no-cache --config tests/fleet/pyproject.toml $(python)

lint-python:
	$(call ruff,check)
	$(call ruff,format --diff)
	cd .. && $(PYTHON_TOOLS)/mypy --no-error-summary --config-file tests/fleet/pyproject.toml $(filter common/%,$(python))

# The emulator's nvcc keeps warnings about its headers from users, so they are looked for here.
lint-headers:
	cd ../common/emu/include && for compiler in g++ clang++; do \
	    $$compiler -std=c++17 $(warnings) -fsyntax-only -DCUDA_EMU_NVCC -D__CUDACC__ -I. \
	        $$(printf -- '-include %s ' cuda_runtime.h *.h cuda_emu/cccl.h cooperative_groups/* nvtx3/*) -x c++ /dev/null || exit; done

# Users build the tool with no warnings, so they are looked for here.
lint-tool:
	for compiler in g++ clang++ x86_64-w64-mingw32-g++-posix; do \
	    $$compiler -std=c++17 $(warnings) -fsyntax-only ../common/tool/*.cpp ../common/tool/*/*.cpp || exit; done

lint: $(TIDIED:%=tidy/%) lint-python lint-headers lint-tool emulated toolkits doctor
	cd .. && $(LLVM)/clang-format --dry-run --Werror $(code)
	cd .. && shellcheck --external-sources --source-path=SCRIPTDIR $(scripts)
	cd .. && awk -f tests/lost_assertions.awk $(filter %.bats %.bash,$(scripts))
	echo 'The linters and compilers have no complaints.'

format:
	cd .. && $(LLVM)/clang-format -i $(code)
	$(call ruff,format)
