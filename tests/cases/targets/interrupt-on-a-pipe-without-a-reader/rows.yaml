treefold: 1
sources: {Rows: in.csv}
targets:
  Rows: [out/copy.csv, pipe.csv]
