treefold: 1
sources: {In: in.ndjson}
steps:
  Out:
    from: In
    fields:
      - first: COALESCE(real, long)
      - most: GREATEST(wide, 0e0)
      - nested: COALESCE(reals, list)
  Kept:
    from: In
    fields:
      - first: COALESCE(short, real)
      - not_taken: IIF(long = 1, long, real)
      - on_purpose: COALESCE(real, CAST(long AS double))
targets: {Out: out/out.ndjson, Kept: out/kept.ndjson}
