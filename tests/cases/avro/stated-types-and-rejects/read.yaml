treefold: 1
sources:
  In: {path: in.avro, types: {id: integer, day: date}, on_error: reject, rejects: out/rejects.ndjson}
steps:
  Days: {from: In, fields: [id, day]}
targets: {Days: out/days.csv}
