treefold: 1
sources:
  In: {path: far.csv, types: {day: date, at: timestamptz}}
steps:
  Next: {from: In, fields: [day, at, next: "ADD_TO_DATE(day, 'DD', 1)"]}
targets: {Next: out/next.csv}
