treefold: 1
sources: {Rows: in.csv}
steps:
  Tied: {rank: Rows, group_by: g, order_by: v DESC, top: 40, ties: true}
  All: {rank: Rows, group_by: g, order_by: v DESC}
  Filtered: {from: All, where: RANKINDEX <= 40}
  Cut: {rank: Rows, group_by: g, order_by: v DESC, top: 3}
  Best:
    from: Rows
    group_by: g
    fields: [{best: {array: $group, order_by: v DESC, limit: 3}}]
  Limited: {from: Best.best}
  Plain: {from: Cut, except: RANKINDEX}
targets: {Tied: tied.csv, Filtered: filtered.csv, Plain: out/top.csv, Limited: limited.csv}
