treefold: 1
sources: {In: joined.csv}
steps:
  Ids: {from: In, where: "id <> 'id'", fields: [id]}
targets: {Ids: out/ids.csv}
