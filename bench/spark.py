#!/usr/bin/env python3
"""Time the nest workload on Spark: Treefold beside the same job written with collect_list, on the same executors.

It runs in the environment of `make test-all`, with build/python on PYTHONPATH. Spark's start is not timed. Neither
contender is told the schema, and only Treefold keeps the order of the input.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as sql
from run import DUCKDB, HERE, generate_data, install_peers

import treefold.spark

WORKLOAD = HERE / "nest"


def with_treefold(spark: SparkSession, data: Path) -> None:
    sources = {name: data / f"{name}.csv" for name in ("customers", "orders", "items")}
    treefold.spark.run(spark, WORKLOAD / "mapping.yaml", sources, targets={"Docs": data / "out/part.json"}, keep=[])


def with_collect_list(spark: SparkSession, data: Path) -> None:
    customers, orders, items = (
        spark.read.csv(str(data / f"{name}.csv"), header=True, inferSchema=True, escape='"')
        for name in ("customers", "orders", "items")
    )
    by_order = items.groupBy("order_id").agg(
        sql.collect_list(sql.struct("item_id", "part", "quantity", "price", "ship_date", "comment")).alias("items"),
        sql.sum(sql.col("quantity") * sql.col("price")).alias("total"),
    )
    by_customer = (
        orders.join(by_order, "order_id", "left")
        .withColumn("items", sql.coalesce("items", sql.array()))
        .groupBy("customer_id")
        .agg(sql.collect_list(sql.struct("order_id", "order_date", "status", "note", "items", "total")).alias("orders"))
    )
    customers.join(by_customer, "customer_id", "left").select(
        "customer_id",
        "name",
        sql.struct("street", "city").alias("address"),
        "segment",
        sql.coalesce("orders", sql.array()).alias("orders"),
    ).write.json(str(data / "out"), ignoreNullFields=False)


def shuffled_bytes(spark: SparkSession) -> int:
    context = spark._jsparkSession.sparkContext()
    context.listenerBus().waitUntilEmpty()
    executors = context.statusStore().executorList(False)
    return sum(executors.apply(i).totalShuffleWrite() for i in range(executors.size()))


def measure(job: Callable[[SparkSession, Path], None], spark: SparkSession, data: Path) -> tuple[float, int]:
    shutil.rmtree(data / "out", ignore_errors=True)
    before, start = shuffled_bytes(spark), time.perf_counter()
    job(spark, data)
    return time.perf_counter() - start, shuffled_bytes(spark) - before


def answer_in(data: Path) -> str:
    query = (WORKLOAD / "answer.sql").read_text().replace("out/result.ndjson", "out/part*.json")
    return subprocess.check_output([*DUCKDB, "-c", query], cwd=data, text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="1 is 5.1 million rows")
    parser.add_argument("--runs", type=int, default=3, help="the first also warms Spark up; the median is shown")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs takes 1 or more")
    install_peers()
    data = generate_data(args.scale)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.master": "local-cluster[2,1,3072]",
        "spark.executor.memory": "3g",
        "spark.executorEnv.PYTHONPATH": str(Path(treefold.__file__).parents[1]),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
    }
    contenders = {"treefold": with_treefold, "collect_list": with_collect_list}
    costs: dict[str, list[tuple[float, int]]] = {who: [] for who in contenders}
    answers = {}
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        spark.range(0, 8, 1, 8).mapInArrow(lambda batches: batches, "id long").collect()  # until the executors are up
        for _ in range(args.runs):
            for who, job in contenders.items():
                costs[who].append(measure(job, spark, data))
                if who not in answers:
                    answers[who] = answer_in(data)
    shutil.rmtree(data / "out")
    for who, runs in costs.items():
        seconds = [run[0] for run in runs]
        each = ", ".join(f"{one:.1f}" for one in seconds)
        print(f"  {who:<12} {statistics.median(seconds):6.1f} s ({each}) {runs[-1][1] / 2**20:6.0f} MB shuffled")
    if len(set(answers.values())) != 1:
        print(f"the answers differ: {answers}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
