# Every target first creates the environment in .conda/ from environment.yml.

ENV := $(CURDIR)/.conda
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
export PATH := $(ENV)/bin:$(PATH)
export CCACHE_DIR ?= $(CURDIR)/.cache/ccache
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime
CMAKE := $(ENV)/bin/cmake
CTEST := $(ENV)/bin/ctest

.PHONY: all demo test test-all sanitize lint format bench clean

all: build/build.ninja
	$(CMAKE) --build --preset release --target treefold_cli

demo: all
	build/bin/treefold run examples/purchase-orders/mapping.yaml
	cat examples/purchase-orders/out/orders.ndjson

test: build/build.ninja
	$(CMAKE) --build --preset release
	$(CTEST) --preset release

# Against real servers and other programs, in an environment of its own in .conda-interop/.
test-all: all
	tools/test-all

sanitize: $(ENV)/.ready
	$(CMAKE) --preset sanitize
	$(CMAKE) --build --preset sanitize
	$(CTEST) --preset sanitize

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
