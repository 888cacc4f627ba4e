# make [deps] [all | demo | test | check-all | goldens | coverage | bench | fuzz | lint | format | docs | figures | playground | windows | dist | clean] [VARIABLE=VALUE...]
# docs/install.md has the variables. Keep to GNU Make 3.81 and POSIX tools, which macOS has.

config ?= release
CFLAGS ?= -O2 -g
OPENMP = yes
CORES = $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-builtin-rules --no-print-directory

SANITIZERS := -O1 -g1 -DGN_SMALL -DGN_SANITIZE -fsanitize=address,undefined,float-cast-overflow \
              -fno-sanitize-recover=all
ifeq ($(config),release)
  BUILD := build
else ifeq ($(config),sanitize)
  BUILD := build/sanitize
  SANITIZE := $(SANITIZERS)
  # Up to GCC 13, the leak check can misread the thread-locals of a library like Embree, and crash.
  export ASAN_OPTIONS := intercept_tls_get_addr=0
else ifeq ($(config),coverage)
  BUILD := build/coverage
  # Threads would fight over the counters.
  OPENMP := no
  COVERAGE := -O1 -g0 --coverage
else ifeq ($(config),race)
  BUILD := build/race
  CC := clang
  SANITIZE := -O1 -g1 -DGN_SMALL -fsanitize=thread
else ifeq ($(config),fuzz)
  BUILD := build/fuzz
  CC := clang
  ISAS := scalar
  OPENMP := no
  SANITIZE := $(SANITIZERS) -fsanitize=fuzzer-no-link -DGN_FUZZ
else
  $(error config is release, sanitize, coverage, race or fuzz)
endif

.PHONY: all deps demo test check-all goldens coverage bench fuzz lint format docs figures playground windows windows-syntax syntax install uninstall dist clean always

# The goals run in the order given, each in a make of its own: `deps` must have finished before
# pkg-config is asked anything, and the build is parallel without a -j.
ifndef GNOMON_BUILDING
.NOTPARALLEL:
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
all demo test goldens bench lint format docs figures playground windows windows-syntax install uninstall dist:
	@$(MAKE) $(JOBS) GNOMON_BUILDING=1 $@
$(BUILD)/%: always
	@$(MAKE) $(JOBS) GNOMON_BUILDING=1 $@
fuzz coverage:
	@$(MAKE) $(JOBS) GNOMON_BUILDING=1 config=$@ $@
deps:
	@tools/deps.sh $(if $(filter playground dist,$(MAKECMDGOALS)),clang lld wasi-libc libclang-rt-dev-wasm32 webp dpkg-dev \
	    $(if $(shell command -v npm),,npm)) \
	    $(if $(filter windows%,$(MAKECMDGOALS)),gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev zip)
check-all:
	@tools/check_all.sh
clean:
	rm -rf build
else

# ---- The target ----

PKG_CONFIG ?= pkg-config
MACHINE := $(shell $(CC) -dumpmachine)
COMPILER := $(shell $(CC) --version | sed 1q)
X86 := $(filter x86_64% amd64%,$(MACHINE))
APPLE := $(findstring apple,$(MACHINE))
WINDOWS := $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE))
CLANG := $(findstring clang,$(COMPILER))

# Each *.simd.c is compiled once for each of ISAS, the best last. src/core/base/isa.h tests the CPU.
# Scalar is always among them: plain code calls its kernels too.
MACHINE_ISAS := scalar $(if $(X86),sse2 avx2 avx512) $(if $(filter aarch64% arm64%,$(MACHINE)),neon)
ISAS ?= $(MACHINE_ISAS)
ifneq ($(filter-out $(MACHINE_ISAS),$(ISAS)),)
  $(error ISAS takes any of: $(strip $(MACHINE_ISAS)))
endif
override ISAS := $(filter scalar $(ISAS),$(MACHINE_ISAS))
FLAGS_scalar := -DLANES=1
FLAGS_sse2 := -DLANES=4
FLAGS_neon := -DLANES=4
FLAGS_avx2 := -DLANES=8 -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 := -DLANES=16 -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt
isa_flags = -DISA=$1 $(FLAGS_$1) -fwrapv
isa_entry = X($1,with)

# ---- Optional parts ----

# Each is built if its headers are found, unless the caller says yes or no.
finds = $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -E -DEGL_NO_X11 $(1:%=-include %) -x c /dev/null >/dev/null 2>&1 && echo yes)
EMBREE := $(or $(EMBREE),$(call finds,embree4/rtcore.h),$(call finds,embree3/rtcore.h),no)
# Assimp runs in a forked process, which Windows does not have.
ASSIMP := $(or $(ASSIMP),$(if $(WINDOWS),no),$(call finds,assimp/cimport.h),no)
OPENGL := $(or $(OPENGL),$(call finds,$(if $(WINDOWS),,EGL/egl.h) GL/glcorearb.h),no)
WEBGPU := $(or $(WEBGPU),$(call finds,wgpu.h),no)
DRACO := $(or $(DRACO),$(if $(WINDOWS),no),$(and $(call finds,draco/draco_features.h),$(shell command -v $(firstword $(CXX)) >/dev/null && echo yes)),no)
$(foreach name,EMBREE ASSIMP OPENGL WEBGPU DRACO OPENMP,$(if $(filter yes no,$($(name))),,$(error $(name) is yes or no)))
ABSENT := $(strip $(foreach part,EMBREE ASSIMP OPENGL WEBGPU,$(if $(filter no,$($(part))),$(part))))
ASSIMP_MAJOR := $(or $(shell $(PKG_CONFIG) --modversion assimp 2>/dev/null | cut -d. -f1),5)

# Without a part, its folder's absent.c stands in for the folder.
FOLDER_EMBREE := src/host/embree
FOLDER_ASSIMP := src/host/assimp
FOLDER_OPENGL := src/host/gl
FOLDER_WEBGPU := src/host/webgpu
ABSENT_FOLDERS := $(foreach part,$(ABSENT),$(FOLDER_$(part)))

# These cannot do without it. Any other test skips the cases that need it.
TESTS_EMBREE := docs
TESTS_ASSIMP := docs assimp
TESTS_OPENGL := docs backend lookup_shader texture
GOLDENS_EMBREE := pergola.reference.visibility room.reference spot.reference
# Apple's linker has no --wrap.
TESTS_LEFT_OUT := $(sort $(foreach part,$(ABSENT),$(TESTS_$(part))) $(if $(APPLE),allocation))
GOLDENS_LEFT_OUT := $(strip $(foreach part,$(ABSENT),$(GOLDENS_$(part))))

# ---- Flags ----

ifeq ($(OPENMP),no)
  OPENMP_CFLAGS := -Wno-unknown-pragmas -Wno-unused-parameter
else ifneq ($(findstring Apple,$(COMPILER)),)
  LIBOMP := $(shell brew --prefix libomp)
  OPENMP_CFLAGS := -Xpreprocessor -fopenmp -isystem $(LIBOMP)/include
  OPENMP_LIBS := -L$(LIBOMP)/lib -lomp
else
  OPENMP_CFLAGS := -fopenmp
  OPENMP_LIBS := -fopenmp
endif

# ISA-L deflates several times as fast as zlib.
DEFLATE ?= $(if $(shell $(PKG_CONFIG) --exists libisal && echo yes),isal,zlib)
LIBRARIES := yaml-0.1 jansson $(if $(filter isal,$(DEFLATE)),libisal,zlib)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
            -Wfloat-conversion -Wno-missing-field-initializers -Wno-psabi \
            $(if $(CLANG),-Wno-string-concatenation) $(if $(WERROR),-Werror)
INCLUDES := -Iinclude -Isrc -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE \
            -DASSIMP_MAJOR=\"$(ASSIMP_MAJOR)\" \
            '-DEACH_ISA(X,with)=$(foreach isa,$(ISAS),$(call isa_entry,$(isa)))' \
            $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES); $(PKG_CONFIG) --cflags stb 2>/dev/null))
LDLIBS += $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm $(if $(findstring linux,$(MACHINE)),-ldl)

# A caller's flags cannot change a pixel. These are dropped, because no later flag undoes them with
# every compiler: most link in code that makes the whole process flush small numbers to zero.
INEXACT := -ffast-math -funsafe-math-optimizations -ffp-model=% -fdenormal-fp-math=% -mdaz-ftz \
           -ffp-contract=% -ffp-eval-method=% -fsingle-precision-constant -ftree-loop-vectorize -flto -flto=%
exactly = $(patsubst -Ofast,-O3,$(filter-out $(INEXACT),$1))
# The others are overruled by these, which come last.
EXACT := -std=c17 -fno-fast-math -ffp-contract=off -fno-math-errno $(if $(X86),-mfpmath=sse)
VECTORIZE := -fno-tree-vectorize -fno-tree-slp-vectorize

COMPILE = $(call exactly,$(CC) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)) $(SANITIZE) \
          $(COVERAGE) $(OPENMP_CFLAGS) $(EXACT) $(VECTORIZE) -fPIC -fvisibility=hidden -MMD -MP
LINK = $(call exactly,$(CC) $(CFLAGS) $(LDFLAGS)) $(SANITIZE) $(COVERAGE) $(OPENMP_LIBS) $(STACKS)

ifneq ($(WINDOWS),)
  INCLUDES += -D__USE_MINGW_ANSI_STDIO -D_WIN32_WINNT=0x0A00 -DALIGNED_FREE=_aligned_free \
              '-DALIGNED_ALLOC(unit,size)=_aligned_malloc(size,unit)' $(if $(CLANG),,-DPRINTF_FORMAT=gnu_printf)
  # MinGW's isnan() and its like set it off.
  WARNINGS += -Wno-float-conversion
  LDLIBS += -lgdi32 -lpthread
  STACKS := -Wl,--stack,8388608
  # GCC does not align the stack for AVX there (its bug 54412), so no move may rely on that.
  EXACT += $(if $(CLANG),,-Wa,-muse-unaligned-vector-move)
endif

# musl gives a thread 128 kB unless the program asks for more, and a tile can need more.
ifneq ($(findstring musl,$(MACHINE)),)
  STACKS := -Wl,-z,stack-size=1048576
endif

# ---- Sources ----

ALL_SOURCES := $(sort $(shell find src -name '*.c' ! -name 'deflate_*') src/formats/image/deflate_$(DEFLATE).c)
OTHER_SYSTEM := src/host/system/$(if $(WINDOWS),posix,windows)
SOURCES := $(filter-out src/web/% %/absent.c $(ABSENT_FOLDERS:=/%) $(OTHER_SYSTEM)/% \
               $(if $(filter no,$(OPENGL)),%/opengl.c),$(ALL_SOURCES)) $(ABSENT_FOLDERS:=/absent.c)
CLI := $(filter src/cli/%,$(SOURCES))
SHADERS := $(sort $(shell find src -name '*.?lsl' -o -name '*.wgsl'))
TEXTS := src/host/report/report.js src/host/report/report.css src/host/variants/frames.yaml
COMPLETION := $(addprefix src/cli/completion.,sh bash zsh fish)
TESTS := $(wildcard tests/*_test.c)
TEST_SUPPORT := $(wildcard tests/support/*.c)
FUZZERS := $(wildcard tests/fuzz/*_fuzz.c)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.simd.c,$1)) \
          $(foreach isa,$(ISAS),$(patsubst %.simd.c,$(BUILD)/obj/%.$(isa).o,$(filter %.simd.c,$1)))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(TESTS_LEFT_OUT:%=tests/%_test.c),$(TESTS)))

# ---- Building ----

all: $(BUILD)/gnomon

# Everything is built anew when this text changes.
SETTINGS := $(subst ',,$(COMPILER) $(ABSENT) $(filter-out -Werror,$(COMPILE)) $(LINK) $(LDLIBS))
$(BUILD)/settings: always
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' > $@

define compile
@mkdir -p $(@D)
@echo "  cc $(@:$(BUILD)/obj/%=%)"
@$(COMPILE) $1 -c $< -o $@
endef

$(BUILD)/obj/%.o: %.c Makefile $(BUILD)/settings
	$(call compile)

define kernel_rule
$(BUILD)/obj/%.$1.o: %.simd.c Makefile $(BUILD)/settings
	$$(call compile,$(call isa_flags,$1))
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

# A file that is built into the program becomes an array named like it: tent.glsl is tent_glsl[].
$(BUILD)/embedded/%.c: src/%
	@mkdir -p $(@D)
	@{ echo 'const char $(subst .,_,$(<F))[] = {'; od -An -v -td1 $< | sed 's/-*[0-9][0-9]*/&,/g'; echo '0};'; } >$@
embed = $(patsubst src/%,$(BUILD)/embedded/%.c,$1)

# stb's loops are over bytes, so the vectorizer cannot change their results.
$(call objects,src/formats/image/png_write.c src/formats/image/png_read.c src/formats/image/image_read.c): VECTORIZE := -O3 -Wno-unused-function

# stb lets the numbers in a broken file overflow, and casts a PSD's colours without clamping them.
$(call objects,src/formats/image/image_read.c): EXACT += -fwrapv -fno-sanitize=float-cast-overflow

# No pixel of a render depends on these.
$(call objects,src/analysis/compare/compare.c src/analysis/compare/pixels.c src/analysis/compare/ssim.c src/analysis/sheet/sheet.c): VECTORIZE := -O3

$(BUILD)/obj/tests/%.o: COVERAGE :=

$(BUILD)/libgnomon.a: $(call objects,$(filter-out $(CLI),$(SOURCES)) $(call embed,$(SHADERS) $(TEXTS)))
	@rm -f $@
	@$(AR) qcs $@ $^

# Draco's plug-in is looked for beside the program, in the folder above a test, and where it is installed.
PLUGINS := $(if $(filter yes,$(DRACO)),$(BUILD)/libgnomon-draco.$(if $(APPLE),dylib,so))
beside = $(if $(WINDOWS),,$(foreach place,$1,'-Wl,-rpath,$(if $(APPLE),@loader_path,$$ORIGIN)/$(place)') $(if $(APPLE),,-Wl,--disable-new-dtags))
$(PLUGINS): src/host/codecs/draco_plugin.cc src/formats/model/draco_codec.h
	@mkdir -p $(@D)
	@echo "  c++ $<"
	@$(CXX) -Isrc $(CPPFLAGS) -O2 -Wall -Wextra $(if $(WERROR),-Werror) -fPIC -fvisibility=hidden -shared $< $(LDFLAGS) -ldraco -o $@

$(BUILD)/gnomon $(BUILD)/gnomon.exe: $(call objects,$(CLI) $(call embed,$(COMPLETION))) $(BUILD)/libgnomon.a | $(PLUGINS)
	@$(LINK) $^ $(LDLIBS) $(call beside,. ../lib) -o $@

$(BUILD)/tests/%: $(call objects,tests/%.c $(TEST_SUPPORT)) $(BUILD)/libgnomon.a | $(PLUGINS)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LDLIBS) $(call beside,..) $(shell $(PKG_CONFIG) --libs cmocka) -o $@

# gnomon with a browser's WebGPU in place of wgpu's, for tests/webgpu/chromium.js.
$(BUILD)/tests/gnomon-relay: $(call objects,tests/webgpu/relay.c $(CLI) $(call embed,$(COMPLETION))) $(BUILD)/libgnomon.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(LDLIBS) -o $@

# This test stands between gnomon and the allocator.
$(BUILD)/tests/allocation_test: LINK += $(foreach name,malloc calloc realloc aligned_alloc free,-Wl,--wrap=$(name))

FUZZ_SUPPORT := $(filter-out $(FUZZERS),$(wildcard tests/fuzz/*.c)) \
                $(addprefix src/cli/,arguments.c choices.c outputs.c progress.c sequence.c setup.c)
$(BUILD)/%_fuzz: LINK += $(foreach name,assimp_open child_start child_refuse,-Wl,--wrap=$(name))
$(BUILD)/%_fuzz: $(call objects,tests/fuzz/%_fuzz.c $(FUZZ_SUPPORT)) $(BUILD)/libgnomon.a | $(PLUGINS)
	@$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) $(call beside,.) -o $@

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# ---- Running ----

demo: $(BUILD)/gnomon
	$(BUILD)/gnomon render scenes/sundial.yaml -o $(BUILD)/sundial.png
	@echo "The picture is in $(BUILD)/sundial.png"

# A pattern that starts with * matches the end of a name, not just any part of it.
GOLDENS := $(filter-out $(GOLDENS_LEFT_OUT),$(patsubst golden/%.png,%,$(wildcard golden/*.png)))
GOLDEN_SUITE = $(EMULATOR) $(BUILD)/gnomon test golden/suite.yaml --report $(BUILD)/report --quiet \
               $(if $(GOLDENS_LEFT_OUT),$(GOLDENS:%='*%'))
say_left_out = $(if $2,echo "Left out of this build's $1: $2",:)

# The programs run side by side, so a thread that waits must not spin.
test: $(BUILD)/gnomon $(TEST_PROGRAMS)
	@status=0; printf '%s\n' $(TEST_PROGRAMS) | GNOMON=$(abspath $<) OMP_WAIT_POLICY=passive \
	    xargs -P $(CORES) -n 1 sh -c '"$$0" >"$$0.log" 2>&1' || status=1; cat $(TEST_PROGRAMS:=.log); \
	$(call say_left_out,tests,$(TESTS_LEFT_OUT)); $(call say_left_out,goldens,$(GOLDENS_LEFT_OUT)); \
	$(GOLDEN_SUITE) && exit $$status

# On `isas`, or else on all that are built. Exit code 3 can mean that this CPU does not run one.
goldens: $(BUILD)/gnomon
	@$(call say_left_out,goldens,$(GOLDENS_LEFT_OUT))
	@for isa in $(or $(isas),$(ISAS)); do \
	    said=$$(OMP_WAIT_POLICY=passive $(GOLDEN_SUITE) --isa $$isa 2>&1); status=$$?; echo "$$isa: $$said"; \
	    case $$status$$said in 0* | 3*"this CPU does not run $$isa") ;; *) exit 1 ;; esac; \
	done

coverage: $(BUILD)/gnomon $(TEST_PROGRAMS)
	@find $(BUILD) -name '*.gcda' -exec rm {} +
	@$(MAKE) test
	@tools/coverage.sh $(BUILD) 90

bench: $(BUILD)/gnomon
	GNOMON=$< tools/bench.sh $(parts)

seconds ?= 600
fuzz: $(FUZZERS:tests/fuzz/%.c=$(BUILD)/%)
	tools/fuzz.sh $(seconds) $^

docs: $(BUILD)/gnomon
	tools/reference.sh $< > docs/keys.md
	$< help schema > docs/scene.schema.json

figures: $(BUILD)/tests/docs_test $(BUILD)/gnomon
	GNOMON=$(BUILD)/gnomon $< --redraw $(pages)

# Debian builds no libraries for WebAssembly, and few for Windows.
LIBRARY_SOURCES ?= build/source
$(LIBRARY_SOURCES)/%/configure.ac:
	@tools/debian_source.sh $* $(@D)
# Flags stand in for what its `configure` would write.
$(LIBRARY_SOURCES)/jansson/src/jansson_private_config.h: $(LIBRARY_SOURCES)/jansson/configure.ac
	@touch $@
JANSSON_FLAGS = -DHAVE_STDINT_H -DHAVE_ATOMIC_BUILTINS -I$(abspath $(LIBRARY_SOURCES))/jansson/android

include src/web/playground.mk packaging/install.mk packaging/windows.mk

# ---- Checking the source ----

C_FILES := $(sort $(ALL_SOURCES) $(wildcard src/formats/image/deflate_*.c)) $(TESTS) $(TEST_SUPPORT) $(wildcard tests/fuzz/*.c tests/webgpu/*.c tests/windows/*.c examples/*.c)
HEADERS := $(shell find include src tests -name '*.h')
CXX_FILES := $(shell find src -name '*.cc')

format:
	@clang-format -i $(C_FILES) $(CXX_FILES) $(HEADERS)

lint: $(C_FILES:%=tidy/%) $(CXX_FILES:%=tidy/%)
	@clang-format --dry-run --Werror $(C_FILES) $(CXX_FILES) $(HEADERS)

TIDY_FLAGS = $(INCLUDES) $(WARNINGS) -std=c17 $(OPENMP_CFLAGS) -Wno-string-concatenation
tidy/src/web/%: TIDY_FLAGS = $(WASM_FLAGS)
WINDOWS_TIDY := $(addprefix tidy/,$(wildcard src/host/system/windows/*.c tests/windows/*.c))
$(WINDOWS_TIDY): TIDY_FLAGS = --target=$(MINGW) -Iinclude -Isrc -isystem $(WINDOWS_DEPS)/include \
                                             -D__USE_MINGW_ANSI_STDIO $(WARNINGS) -std=c17
$(WINDOWS_TIDY): | $(WINDOWS_DEPS)/include/stb
$(CXX_FILES:%=tidy/%): TIDY_FLAGS = -Isrc -Wall -Wextra
# How many states the analyzer tries in one function. Its own default, 225000, takes nearly three times as long.
TIDY_STATES ?= 40000
tidy/%:
	@echo "  tidy $*"
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES) \
	    $(if $(filter %.simd.c,$*),$(call isa_flags,$(lastword $(filter-out avx512,$(ISAS)))))
endif
