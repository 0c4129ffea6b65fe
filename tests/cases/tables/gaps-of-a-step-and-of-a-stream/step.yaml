treefold: 1
sources: {docs: docs.ndjson}
steps:
  Some: {from: docs, where: id > 1}
  Plain: {from: docs, where: id != 2}
  WithGaps: {unnest: Some}
  Without: {unnest: Plain}
targets: {WithGaps: "out/${table}.csv", Without: "out/${table}.csv"}
