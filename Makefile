# A front for CMake. Each target installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)

BUILD_PACKAGES = cmake libc6-dev libjansson-dev
DEMO_PACKAGES = $(BUILD_PACKAGES) libsdl2-dev libstb-dev libenet-dev
TEST_PACKAGES = $(DEMO_PACKAGES) libcmocka-dev pkg-config gcc g++ clang libclang-rt-dev binutils \
	gdb valgrind python3 git dpkg-dev file universal-ctags mandoc gettext neovim
SCRIPT_LINT_PACKAGES = git shellcheck shfmt black flake8 mypy python3-typeshed cmake-format lua-check
BENCH_PACKAGES = cmake g++ libjansson-dev libboost-context-dev libev-dev libuv1-dev liblua5.4-dev libluajit-5.1-2

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) -j $(JOBS)
CTEST = ctest -j $(JOBS) --no-tests=error --output-on-failure
MAKEFLAGS += --no-print-directory

.PHONY: all run test test-ports rom test-rom traces test-matrix fuzz soak coverage bench web dist names lint clean
.PHONY: run-adventure docs rewind-gif playground-images test-dap vsix test-grammar test-gdb-ports lint-scripts
.PHONY: test-starters test-builds test-netplay

all:
	@tools/need $(BUILD_PACKAGES)
	@$(CONFIGURE)
	@$(COMPILE)

run:
	@tools/need $(DEMO_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target skyraid
	@cd $(BUILD) && bin/skyraid --script "$(CURDIR)/demos/skyraid/finale/moth.tks" $(ARGS)

run-adventure:
	@tools/need $(DEMO_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target adventure
	@cd $(BUILD) && bin/adventure --watch "$(CURDIR)/demos/adventure/script/adventure.tks" $(ARGS)

web:
	@tools/need cmake libc6-dev emscripten gettext python3-sphinx python3-myst-parser
	@$(CONFIGURE) -DTICKLET_CLI=ON
	@$(COMPILE) --target ticklet_cli
	@cmake -S . -B $(BUILD)/emscripten --log-level=WARNING $(CMAKE_FLAGS) -DTICKLET_DEMOS=ON \
		-DCMAKE_TOOLCHAIN_FILE=cmake/toolchains/wasm.cmake -DCMAKE_BUILD_TYPE=Release \
		-DTICKLET_COMMAND="$(abspath $(BUILD))/bin/ticklet"
	@cmake --build $(BUILD)/emscripten -j $(JOBS)
	@BUILD=$(BUILD) web/build
	@echo "Open file://$(abspath $(BUILD))/web/index.html"

dist:
	@tools/need $(BUILD_PACKAGES) git dpkg-dev file
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/dist $(CMAKE_FLAGS)

# Adds new public names to the list of those that must never go.
names:
	@tools/need universal-ctags
	@tests/consumers/names --update

test:
	@tools/need $(TEST_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON
	@$(COMPILE)
	@cd $(BUILD) && $(CTEST) --label-exclude builds

# The tests that compile the library again, in other ways.
test-builds:
	@tools/need $(TEST_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON
	@cd $(BUILD) && $(CTEST) --label-regex builds

# PORTS="wasm gba" picks some. `make traces` rewrites the traces that they must all print.
test-ports:
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/ports/run $(PORTS)
	@$(if $(filter wasm,$(or $(PORTS),wasm)),BUILD=$(BUILD) JOBS=$(JOBS) tests/web/run)
	@$(if $(filter linux-aarch64,$(or $(PORTS),linux-aarch64)),$(MAKE) test-netplay)
	@$(if $(filter megadrive,$(or $(PORTS),megadrive)),$(MAKE) test-rom)

# Skyraid on this CPU against Skyraid on AArch64.
test-netplay:
	@tools/need $(DEMO_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target skyraid
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/skyraid/other-cpu

# A call is dear on a 68000, and a cartridge has room.
ROM_FLAGS = -O3 -finline-limit=300 --param inline-unit-growth=200 -flto-partition=one

rom:
	@tools/need cmake gcc libc6-dev gcc-m68k-linux-gnu
	@cmake -S . -B $(BUILD)/rom --log-level=WARNING -DTICKLET_ROM=ON -DCMAKE_BUILD_TYPE=Release \
		-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/toolchains/megadrive.cmake \
		-DCMAKE_C_FLAGS_RELEASE='$(ROM_FLAGS)'
	@cmake --build $(BUILD)/rom -j $(JOBS) --target skyraid_rom
	@cp $(BUILD)/rom/skyraid.gen $(BUILD)/skyraid.gen
	@echo "Wrote $(BUILD)/skyraid.gen"

# ARGS=--measure prints what the frames of a whole game cost.
test-rom: rom
	@tools/need $(DEMO_PACKAGES) python3 blastem mame
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target skyraid
	@tests/rom/run $(BUILD)/skyraid.gen $(BUILD)/bin/skyraid $(ARGS)

traces:
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/ports/run --update

# BUILDS="gcc-O0 clang-sanitized" picks some.
test-matrix:
	@tools/need $(TEST_PACKAGES) ninja-build
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/matrix $(BUILDS)

test-starters:
	@tools/need $(BUILD_PACKAGES) xvfb xauth xdotool imagemagick
	@BUILD=$(BUILD) JOBS=$(JOBS) xvfb-run -a -s '-screen 0 960x600x24' tests/starters/run

test-gdb-ports:
	@tools/need cmake gdb-multiarch qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
		gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/debugging/other-cpus

# A short seeded pass, or FUZZ_SECONDS=600 for each. TARGETS="model replay" picks some.
fuzz:
	@tools/need $(TEST_PACKAGES)
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/fuzz/run $(FUZZ_SECONDS) $(TARGETS)

soak:
	@tools/need $(TEST_PACKAGES)
	@$(CONFIGURE) -DTICKLET_TESTS=ON
	@$(COMPILE) --target proof_endurance
	@SOAK_MINUTES=1440 $(BUILD)/bin/tests/proof_endurance 'a_soak*'

coverage:
	@tools/need $(TEST_PACKAGES) gcovr
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/coverage

bench:
	@tools/need $(BENCH_PACKAGES)
	@$(CONFIGURE) -DTICKLET_BENCH=ON
	@$(COMPILE) --target ticklet-bench
	@cd $(BUILD) && bin/ticklet-bench "$(ONLY)"

docs:
	@tools/need python3
	@tools/api-reference >docs/api.md.new && mv docs/api.md.new docs/api.md

rewind-gif:
	@tools/need $(DEMO_PACKAGES) imagemagick gifsicle
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target skyraid_film
	@rm -rf $(BUILD)/film && mkdir $(BUILD)/film
	@cd $(BUILD)/film && ../bin/skyraid_film && convert -delay 5 -loop 0 *.png film.gif
	@gifsicle --no-warnings -O3 --colors 256 $(BUILD)/film/film.gif -o docs/images/rewind.gif
	@echo "Wrote docs/images/rewind.gif"

playground-images: web
	@BUILD=$(BUILD) tools/playground-images

test-dap:
	@tools/need $(TEST_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON -DTICKLET_EDITOR_TOOLS=ON
	@$(COMPILE) --target ticklet_cli dap_game adventure skyraid
	@BUILD=$(BUILD) tests/dap/run

vsix:
	@BUILD=$(BUILD) tools/vsix

test-grammar:
	@tools/need-npm
	@NODE_PATH=tests/web/node_modules node tests/editors/tokenize.js

# All code but C and C++. ARGS=--fix formats it first.
lint-scripts:
	@tools/need $(SCRIPT_LINT_PACKAGES)
	@BUILD=$(BUILD) tools/lint-scripts $(ARGS)

lint: lint-scripts
	@tools/need $(TEST_PACKAGES) $(BENCH_PACKAGES) clang-format clang-tidy emscripten \
		mingw-w64-x86-64-dev
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON -DTICKLET_BENCH=ON
	@cmake -DOUTPUT=$(BUILD)/generated/field_table.h -P cmake/FieldMarks.cmake
	@tools/lint $(BUILD)

clean:
	rm -rf $(BUILD)
