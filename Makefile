# A front for CMake. Each target installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)

DEMO_PACKAGES = cmake libc6-dev libsdl2-dev libstb-dev
TEST_PACKAGES = $(DEMO_PACKAGES) libcmocka-dev pkg-config gcc g++ clang libclang-rt-dev binutils
BENCH_PACKAGES = cmake g++ libboost-context-dev libev-dev libuv1-dev

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) -j $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all run test test-ports traces bench lint clean

all:
	@tools/need cmake libc6-dev
	@$(CONFIGURE)
	@$(COMPILE)

run:
	@tools/need $(DEMO_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON
	@$(COMPILE) --target skyraid
	@cd $(BUILD) && bin/skyraid $(ARGS)

test:
	@tools/need $(TEST_PACKAGES)
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON
	@$(COMPILE)
	@cd $(BUILD) && ctest -j $(JOBS) --output-on-failure

# PORTS="wasm gba" picks some. `make traces` rewrites the traces that they must all print.
test-ports:
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/ports/run $(PORTS)

traces:
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/ports/run --update

bench:
	@tools/need $(BENCH_PACKAGES)
	@$(CONFIGURE) -DTICKLET_BENCH=ON
	@$(COMPILE) --target ticklet-bench
	@cd $(BUILD) && bin/ticklet-bench "$(ONLY)"

lint:
	@tools/need $(TEST_PACKAGES) $(BENCH_PACKAGES) clang-format clang-tidy git
	@$(CONFIGURE) -DTICKLET_DEMOS=ON -DTICKLET_TESTS=ON -DTICKLET_BENCH=ON
	@tools/lint $(BUILD)

clean:
	rm -rf $(BUILD)
