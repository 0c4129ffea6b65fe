treefold: 1
sources: {In: in.csv}
steps:
  Cast: {from: In, where: "day::string = name"}
  Like: {from: In, where: name ILIKE 'A'}
  Interval: {from: In, where: day + INTERVAL 1 DAY > day}
  Year: {from: In, where: year(day) = 2020}
targets: {In: out/in.csv}
