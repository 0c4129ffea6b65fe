treefold: 1
sources: {In: in.csv}
steps:
  Out:
    from: In
    fields:
      - id
      - first_wins: CASE code WHEN 'a' THEN 'A' WHEN 'c' THEN 'C' WHEN 'a' THEN 'again' WHEN 'd' THEN NULL ELSE 'other' END
      - lists: >-
          CASE WHEN code IN ('a', 'b') THEN 1 WHEN code = 'c' THEN 2.5 WHEN code IN ('a', 'd') THEN 3
          WHEN code = 'f' THEN 4 WHEN n = 3 THEN id WHEN code = 'z' THEN 6 END
      - null_key: DECODE(code, 'a', 1, 'b', 2, 'c', 3, 'd', 4, NULL, 5, 'z', 6, 0)
      - computed: DECODE(n + 1, 1, ARRAY(1), 2, ARRAY(2, 2), 3, NULL, 4, ARRAY(4))
      - doubles: DECODE(x, 0e0, 'zero', 2.5e0, 'some', 3e0, 'three', 1e300, 'many', 'other')
      - guarded: DECODE(n, 0, 0, 1, 10, 2, 20, 3, 30, 18 % n)
  Groups:
    from: In
    group_by: kind
    fields:
      - kind: DECODE(code, 'a', 'vowel', 'e', 'vowel', 'c', 'other', 'd', 'other')
      - total: SUM(DECODE(n, 0, 1, 1, 10, 2, 100, 3, 1000, 0))
targets: {Out: out/out.ndjson, Groups: out/groups.csv}
