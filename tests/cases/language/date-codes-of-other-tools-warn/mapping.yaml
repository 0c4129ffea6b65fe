treefold: 1
sources:
  In: {path: in.csv, date_format: "yyyy-MM-dd hh:mm:ss"}
steps:
  Out:
    from: In
    fields:
      - clock: TO_CHAR(at, 'HH:mm')
      - packed: TO_CHAR(at, 'yyyyMMddHHmmss')
      - lap: TO_CHAR(at, 'mm:ss')
      - day: GET_DATE_PART(at, 'DDD')
targets: {Out: out/out.csv}
