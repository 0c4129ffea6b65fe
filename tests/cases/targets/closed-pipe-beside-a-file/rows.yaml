treefold: 1
sources: {Rows: in.csv}
targets:
  Rows: ["-", {path: copy.csv, skip_empty: true}]
