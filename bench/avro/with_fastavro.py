import json
from pathlib import Path

import fastavro

with Path("docs.avro").open("rb") as source, Path("out/result.ndjson").open("w") as target:
    for customer in fastavro.reader(source):
        if customer["customer_id"] % 100 == 0:
            print(json.dumps(customer, default=str), file=target)
