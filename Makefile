# Every target first creates the environment in .conda/ from environment.yml.

ENV := $(CURDIR)/.conda
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
export PATH := $(ENV)/bin:$(PATH)
export CCACHE_DIR ?= $(CURDIR)/.cache/ccache
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime
CMAKE := $(ENV)/bin/cmake
CTEST := $(ENV)/bin/ctest

.PHONY: all demo python install package test test-all test-packages sanitize races fuzz lint format bench clean

all: build/build.ninja
	$(CMAKE) --build --preset release --target treefold_cli

demo: all
	build/bin/treefold run examples/purchase-orders/mapping.yaml
	cat examples/purchase-orders/out/orders.ndjson

# Into build/python, for PYTHONPATH.
python: build/build.ninja
	$(CMAKE) --build --preset release --target treefold_python

PREFIX ?= $(HOME)/.local
install: build/build.ninja
	$(CMAKE) --build --preset release --target treefold_installed
	$(CMAKE) --install build --prefix '$(PREFIX)'

# The conda package, in a folder that serves as a channel.
CHANNEL ?= build/channel
package: $(ENV)/.ready
	$(ENV)/bin/rattler-build build --recipe packaging/recipe.yaml --channel conda-forge --output-dir '$(CHANNEL)'

test: build/build.ninja
	$(CMAKE) --build --preset release
	$(CTEST) --preset release

# Against real servers and other programs, in an environment of its own in .conda-interop/.
test-all: all
	$(CMAKE) --build --preset release --target treefold_python fault_preload
	tools/test-all

# Installs the conda package and the last commit outside the checkout, with a full compile for each.
test-packages: $(ENV)/.ready
	$(ENV)/bin/pytest -q tests/packages/test_packages.py

# make sanitize TESTS=sanitize-short
sanitize races: $(ENV)/.ready
	$(CMAKE) --preset $@
	$(CMAKE) --build --preset $(or $(TESTS),$@)
	$(CTEST) --preset $(or $(TESTS),$@)

# make fuzz FUZZ_SECONDS=60 FUZZ_TARGETS='avro csv'
FUZZ_SECONDS ?= 300
fuzz: all
	$(CMAKE) --preset fuzz
	$(CMAKE) --build --preset fuzz
	tools/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint: $(ENV)/.ready
	$(CMAKE) --preset lint --log-level=WARNING
	tools/lint

format: $(ENV)/.ready
	tools/lint --fix

# make bench ARGS='nest --scale 0.2 --runs 1'
bench: all
	$(ENV)/bin/python bench/run.py $(ARGS)

clean:
	rm -rf build

build/build.ninja: | $(ENV)/.ready
	$(CMAKE) --preset release

$(ENV)/.ready: environment.yml
	$(if $(CONDA),,$(error Treefold builds with micromamba, mamba or conda: get one from https://conda-forge.org/download/))
	rm -rf $(ENV)
	$(CONDA) env create --yes --quiet --prefix $(ENV) --file environment.yml
	touch $@
