treefold: 1
sources:
  In: {path: in.csv, types: {at: timestamptz(9)}}
targets:
  In: {path: in.parquet, compression: zstd}
