# The same documents, one a line.
treefold: 1
sources: {Docs: docs.ndjson}
targets: {Docs: out/result.ndjson}
