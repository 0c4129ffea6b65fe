name: treefold
channels:
  - conda-forge
dependencies:
  # build
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  # libraries
  - libarrow=25
  - libparquet=25
  - orc=2.3
  - zlib=1.3
  - isa-l=2.32
  - simdjson=4.6
  - cli11=2.7
  - yaml-cpp=0.8
  - fmt=12.2
  - re2=2025.11
  - xxhash=0.8
  - fast_float=8.1
  - indicators=2.3
  - libutf8proc=2.11
  - libiconv=1.18
  - expat=2.8
  - libxml2-devel=2.15
  - minizip=4.0  # later builds overwrite gtest with a copy of their own
  - openssl=3.6
  - aws-sdk-cpp=1.11
  - azure-storage-blobs-cpp=12.18
  - azure-identity-cpp=1.13
  - libpq=18.6
  - libsqlite=3.54
  # the designer and the servers
  - cpp-httplib=0.43
  - nlohmann_json=3.12
  - nodejs=22
  # the Python package, and packages
  - python=3.12
  - pyarrow-core=25
  - nanobind=2.12
  - scikit-build-core=1.1
  - pip=26
  - rattler-build=0.63
  # checks
  - pytest=9.1
  - polars=1.44
  - pandas=3.0
  - python-duckdb=1.5
  - gtest=1.18
  - clang-22=22.1  # for `make fuzz`, and for the headers that clang-tidy needs
  - compiler-rt22=22.1
  - clang-tools=22.1
  - clang-format=22.1
  - ruff=0.16
  - mypy=1.20
