name: treefold-peers
channels:
  - conda-forge
dependencies:
  - python=3.12
  - duckdb-cli=1.5
  - polars=1.44
  - lxml=6.1
  - fastavro=1.12
  - cramjam=2.11  # its snappy
