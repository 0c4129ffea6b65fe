treefold: 1
sources: {orders: orders.csv, customers: customers.csv}
targets:
  orders: {database: "sqlite:shop.db", primary_key: id, foreign_keys: {customer: customers.id}}
  customers: {database: "sqlite:shop.db", primary_key: id}
