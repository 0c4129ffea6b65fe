treefold: 1
sources: {In: in.csv}
steps:
  InWhere: {from: In, where: ROW_NUMBER() OVER () = 1}
  NoOver: {from: In, fields: [n: ROW_NUMBER()]}
  NoWindow: {from: In, fields: [n: ROUND(id) OVER ()]}
  Unknown: {from: In, fields: [n: NTILE(4) OVER ()]}
  Range: {from: In, fields: [n: SUM(id) OVER (ORDER BY id RANGE 3 PRECEDING)]}
  Backward: {from: In, fields: [n: SUM(id) OVER (ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING)]}
  Moving: {from: In, fields: [n: MOVINGSUM(id)]}
targets: {In: out/in.csv}
