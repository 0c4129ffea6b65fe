treefold: 1
sources:
  customers: customers.csv
  orders: orders.csv
  items: items.csv
steps:
  Nested:
    from: customers
    fields:
      - "*"
      - orders:
          array: orders
          link: {customer_id: id}  # by the names; 2 of 2 values tried are there
          except: [customer_id]
          fields:
            - "*"
            - items:
                array: items
                link: {order_id: id}  # by the names; 3 of 3 values tried are there
                except: [order_id]
                fields:
                  - "*"
targets:
  Nested: "-"
