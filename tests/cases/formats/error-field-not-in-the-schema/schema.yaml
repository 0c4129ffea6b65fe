treefold_schema: 1
fields:
  orders:
    array:
      fields:
        id: integer
