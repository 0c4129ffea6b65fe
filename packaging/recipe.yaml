# The conda package: `make package`. environment.yml has the same versions, and a test holds the two together.
package:
  name: treefold
  version: 0.2.0

source:
  path: ..

build:
  number: 0
  script:
    env:
      CMAKE_GENERATOR: Ninja
      # The build starts in a clean environment, but npm fetches the designer's packages with the user's settings.
      NODE_EXTRA_CA_CERTS: ${{ env.get("NODE_EXTRA_CA_CERTS", default="") }}
      NPM_CONFIG_USERCONFIG: ${{ env.get("NPM_CONFIG_USERCONFIG", default=env.get("HOME") ~ "/.npmrc") }}
    content:
      - $PYTHON -m pip install --no-build-isolation --no-deps --verbose . -C build-dir=build -C build.targets=all
      - cmake --install build --prefix $PREFIX --component treefold --strip

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.34.*
    - cmake 4.4.*
    - ninja 1.13.*
    - nodejs 22.*
  host:
    - python 3.12.*
    - pip
    - nanobind 2.12.*
    - scikit-build-core 1.1.*
    - libarrow 25.*
    - libparquet 25.*
    - orc 2.3.*
    - zlib 1.3.*
    - isa-l 2.32.*
    - simdjson 4.6.*
    - cli11 2.7.*
    - yaml-cpp 0.8.*
    - fmt 12.2.*
    - re2 2025.11.*
    - xxhash 0.8.*
    - fast_float 8.1.*
    - indicators 2.3.*
    - libutf8proc 2.11.*
    - libiconv 1.18.*
    - expat 2.8.*
    - libxml2-devel 2.15.*
    - minizip 4.0.*
    - openssl 3.6.*
    - aws-sdk-cpp 1.11.*
    - aws-crt-cpp
    - azure-storage-blobs-cpp 12.18.*
    - azure-identity-cpp 1.13.*
    - azure-storage-common-cpp
    - azure-core-cpp
    - libpq 18.6.*
    - libsqlite 3.54.*
    - cpp-httplib 0.43.*
    - nlohmann_json 3.12.*
  run:
    - python
    - pyarrow-core 25.*

about:
  summary: Nests tables into documents, and reshapes documents
  license: Apache-2.0
  license_file: LICENSE
