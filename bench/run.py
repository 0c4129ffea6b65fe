#!/usr/bin/env python3
"""Time Treefold beside its fastest peers on the same files, after checking that the answers agree.

A workload is a folder here with mapping.yaml, the same job for the peers (duckdb.sql, with_PEER.py),
and answer.sql, a checksum of the output. No contender is told the schema. The peers may write rows and array elements
in any order, while Treefold keeps the input's. The peers and the data are set up once, in .cache/bench.
A prepare.py or prepare.sql makes an input of its own from the generated data.
An in_pieces.sql stands in for duckdb.sql under --alone, where the data may be more than that can take at once.
A baseline.yaml is one more peer: Treefold itself, reaching the same answer in a plainer way.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

HERE = Path(__file__).resolve().parent
CACHE = HERE.parent / ".cache" / "bench"
PEERS = CACHE / "peers"
DUCKDB = [str(PEERS / "bin/duckdb"), "-bail", "-csv", "-noheader", "-cmd", "SET autoinstall_known_extensions = false"]
TABLES = HERE / "generate.sql"
DOCUMENTS = HERE / "documents.sql"
ORDERS_AT_SCALE_ONE = 1_000_000
ORDERS_PER_CUSTOMER = 10
CUSTOMERS_PER_PIECE = 200_000

Command = list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def is_made_from(folder: Path, recipe: Path) -> bool:
    """A finished folder holds a copy of the recipe that made it."""
    copy = folder / recipe.name
    return copy.exists() and copy.read_bytes() == recipe.read_bytes()


def install_peers() -> None:
    recipe = HERE / "peers.yml"
    if is_made_from(PEERS, recipe):
        return
    conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if conda is None:
        sys.exit("the peers are installed with micromamba, mamba or conda, and none of them is on the PATH")
    print("installing the peers", file=sys.stderr)
    shutil.rmtree(PEERS, ignore_errors=True)
    subprocess.run([conda, "env", "create", "--yes", "--quiet", "--prefix", PEERS, "--file", recipe], check=True)
    shutil.copyfile(recipe, PEERS / recipe.name)


def write_output(command: Command, folder: Path, file: BinaryIO) -> None:
    """Streams, because the peak memory of this process counts as that of every process it starts later."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        shutil.copyfileobj(process.stdout, file)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def generate_data(scale: float) -> Path:
    data = CACHE / f"scale-{scale:g}"
    if all(is_made_from(data, recipe) for recipe in (TABLES, DOCUMENTS)):
        return data
    print(f"generating the data in {data}", file=sys.stderr)
    shutil.rmtree(data, ignore_errors=True)
    data.mkdir(parents=True)
    orders = int(scale * ORDERS_AT_SCALE_ONE)
    subprocess.run([*DUCKDB, "-cmd", f"SET VARIABLE n = {orders}", "-f", TABLES], cwd=data, check=True)
    with (data / "docs.ndjson").open("ab") as documents:
        for before in range(0, orders // ORDERS_PER_CUSTOMER, CUSTOMERS_PER_PIECE):
            piece = f"SET VARIABLE first = {before + 1}; SET VARIABLE last = {before + CUSTOMERS_PER_PIECE}"
            write_output([*DUCKDB, "-cmd", piece, "-f", str(DOCUMENTS)], data, documents)
    for recipe in (TABLES, DOCUMENTS):
        shutil.copy(recipe, data)
    return data


def prepare(workload: Path, data: Path) -> None:
    """Makes the inputs that only this workload reads."""
    stamp = data / workload.name
    for recipe in workload.glob("prepare.*"):
        if is_made_from(stamp, recipe):
            continue
        print(f"preparing the input of {workload.name}", file=sys.stderr)
        program = [*DUCKDB, "-f"] if recipe.suffix == ".sql" else [str(PEERS / "bin/python")]
        subprocess.run([*program, recipe], cwd=data, check=True)
        stamp.mkdir(exist_ok=True)
        shutil.copy(recipe, stamp)


def peers_of(workload: Path) -> dict[str, Command]:
    peers: dict[str, Command] = {}
    if (workload / "duckdb.sql").exists():
        peers["duckdb"] = [*DUCKDB, "-cmd", "SET preserve_insertion_order = false", "-f", str(workload / "duckdb.sql")]
    for script in sorted(workload.glob("with_*.py")):
        peers[script.stem.removeprefix("with_")] = [str(PEERS / "bin/python"), str(script)]
    return peers


def measure(command: Command, data: Path) -> Cost:
    """Wall time and peak memory of one whole process, which starts with an empty out/."""
    shutil.rmtree(data / "out", ignore_errors=True)
    (data / "out").mkdir()
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=data, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"exit {os.waitstatus_to_exitcode(status)} from {' '.join(command)}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def answer_of(command: Command, workload: Path, data: Path) -> str:
    measure(command, data)
    return subprocess.check_output([*DUCKDB, "-f", workload / "answer.sql"], cwd=data, text=True)


def time_in_turns(contenders: dict[str, Command], data: Path, runs: int) -> dict[str, Cost]:
    """The median time and the highest peak. Taking turns spreads the machine's moods over all."""
    turns = [{who: measure(command, data) for who, command in contenders.items()} for _ in range(runs)]
    return {
        who: Cost(statistics.median(turn[who].seconds for turn in turns), max(turn[who].megabytes for turn in turns))
        for who in contenders
    }


def compare(name: str, data: Path, args: argparse.Namespace) -> bool:
    workload = HERE / name
    prepare(workload, data)
    shutil.copyfile(workload / "mapping.yaml", data / "mapping.yaml")
    limit = ["--memory-limit", args.memory_limit] if args.memory_limit else []
    peers = peers_of(workload)
    if (workload / "baseline.yaml").exists():
        shutil.copyfile(workload / "baseline.yaml", data / "baseline.yaml")
        peers["baseline"] = [str(args.bin.absolute()), "run", "baseline.yaml", "-q", *limit]
    contenders = {"treefold": [str(args.bin.absolute()), "run", "mapping.yaml", "-q", *limit], **peers}

    if args.alone:
        pieces = workload / "in_pieces.sql"
        first_peer = {"duckdb": [*DUCKDB, "-f", str(pieces)]} if pieces.exists() else dict([next(iter(peers.items()))])
        contenders = first_peer | {"treefold": contenders["treefold"]}

    answers = {who: answer_of(command, workload, data) for who, command in contenders.items()}  # also the warm-up
    if len(set(answers.values())) != 1:
        print(f"{name}: the answers differ: {answers}")
        return False

    if args.alone:
        cost = time_in_turns({"treefold": contenders["treefold"]}, data, args.runs)["treefold"]
        shutil.rmtree(data / "out")
        print(f"{name}: {cost.seconds:.2f} s {cost.megabytes:.0f} MB, with the answer of {next(iter(answers))}")
        return bool(cost.megabytes <= args.max_mb)

    costs = time_in_turns(contenders, data, args.runs)
    shutil.rmtree(data / "out")
    ratio = min(costs[who].seconds for who in peers) / costs["treefold"].seconds
    print(f"{name}: {ratio:.2f} times as fast as the fastest peer")
    for who, cost in costs.items():
        print(f"  {who:<8} {cost.seconds:6.2f} s {cost.megabytes:6.0f} MB")
    return bool(ratio >= args.min_ratio and costs["treefold"].megabytes <= args.max_mb)


def main() -> int:
    workloads = sorted(path.parent.name for path in HERE.glob("*/mapping.yaml"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", help=f"of {', '.join(workloads)}; default: all")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin/treefold")
    parser.add_argument("--scale", type=float, default=1, help="1 is 5.1 million rows: 291 MB of CSV, 604 MB of JSON")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--memory-limit", help="for Treefold alone")
    parser.add_argument("--alone", action="store_true", help="one peer runs once, for its answer, and is not timed")
    parser.add_argument("--min-ratio", type=float, default=0, help="exit 1 below this")
    parser.add_argument("--max-mb", type=float, default=float("inf"), help="exit 1 above this peak memory")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(workloads):
        parser.error(f"there is no workload {min(unknown)}; the choices are {', '.join(workloads)}")
    if args.runs < 1:
        parser.error("--runs takes 1 or more")
    if not args.bin.is_file():
        parser.error(f"there is no program at {args.bin}; `make` builds it")

    install_peers()
    data = generate_data(args.scale)
    outcomes = [compare(name, data, args) for name in args.workloads or workloads]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
