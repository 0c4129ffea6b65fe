treefold: 1
sources: {Items: items.csv}
steps:
  Orders:
    from: Items
    group_by: order_id
    fields:
      - order_id
      - items: {array: $group, fields: [item_id, part, quantity, price, ship_date, comment]}
targets: {Orders: out/result.ndjson}
