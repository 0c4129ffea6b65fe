# Few groups, each with many different texts.
treefold: 1
sources: {items: shipments.parquet}
steps:
  Counts:
    from: items
    group_by: quantity
    fields:
      - quantity
      - parts: COUNT(DISTINCT part)
targets: {Counts: out/result.csv}
