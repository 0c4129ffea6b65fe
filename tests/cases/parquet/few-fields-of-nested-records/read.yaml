treefold: 1
sources: {In: in.parquet}
steps:
  Out:
    from: In
    fields:
      - id
      - pieces: SUM(orders.items.qty)
      - tag_count: SIZE(tags)
targets: {Out: out/totals.ndjson}
