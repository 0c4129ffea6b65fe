treefold: 1
sources: {Links: links.csv}
steps:
  Paths: {hierarchy: Links, parent: p, child: c, mode: paths, rollup: {total: SUM(c), most: MAX(c)}}
  Ends: {from: Paths, where: "NODE IN (1, 200000)", fields: [NODE, LEVEL, TREE_SIZE, total, most]}
  Leaf: {hierarchy: Links, parent: p, child: c, mode: horizontal, max_depth: 1, leaves_only: true}
targets: {Ends: out/ends.csv, Leaf: out/leaf.csv}
