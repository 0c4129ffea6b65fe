treefold: 1
sources:
  In: {path: in.parquet, types: {price: integer}}
targets: {In: out/back.csv}
