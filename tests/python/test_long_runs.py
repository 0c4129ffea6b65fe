"""Streams, other threads and Ctrl-C."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest

import treefold

NUMBERS = pa.table({"n": range(10_000)})
SMALL_BATCHES: treefold.Settings = {"batch_size": 1024}


def computing(expression: str) -> dict[str, Any]:
    return {"treefold": 1, "steps": {"Out": {"from": "In", "fields": [{"n": expression}]}}}


def test_a_stream_gives_its_batches_in_order() -> None:
    streamed = treefold.stream(computing("n"), "Out", {"In": NUMBERS}, settings=SMALL_BATCHES).read_all()
    assert streamed["n"].num_chunks > 100
    assert streamed.equals(NUMBERS)


def test_a_stream_raises_a_mapping_error_at_once() -> None:
    with pytest.raises(treefold.TreefoldError, match="no dataset 'Outt'"):
        treefold.stream(computing("n"), "Outt", {"In": NUMBERS})


def test_a_stream_raises_a_data_error_when_it_gets_there() -> None:
    reader = treefold.stream(computing("CAST(n + 1 AS decimal(4,0))"), "Out", {"In": NUMBERS}, settings=SMALL_BATCHES)
    assert reader.read_next_batch().num_rows > 0
    with pytest.raises(treefold.TreefoldError, match="row 10000"):
        reader.read_all()


@pytest.mark.parametrize("ending", ["del reader", "pass"])
def test_python_ends_with_a_stream_half_read(ending: str) -> None:
    script = f"""
import pyarrow as pa, treefold
reader = treefold.stream({computing("n")}, "Out", dict(In=pa.table(dict(n=range(10_000)))), settings={SMALL_BATCHES})
reader.read_next_batch()
{ending}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_runs_go_side_by_side() -> None:
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda i: treefold.run(computing(f"n + {i}"), {"In": NUMBERS})["Out"], range(16))
        assert [table["n"][0].as_py() for table in results] == list(range(16))


def test_ctrl_c_ends_a_run_and_leaves_no_file(tmp_path: Path) -> None:
    # Hours of work, in little memory. The other thread gets its turn only if the run lets go of the GIL.
    batch = pa.record_batch({"n": ["x" * 100_000]})
    endless = pa.Table.from_batches([batch] * 20_000)
    mapping = computing("LENGTH(" + "REG_REPLACE(" * 20 + "n" + ", '(.)', '\\1')" * 20 + ")")
    out = tmp_path / "out.csv"

    def interrupt_once_it_writes() -> None:
        while not any(tmp_path.iterdir()) and not ended.wait(0.01):
            pass
        if not ended.is_set():
            signal.raise_signal(signal.SIGINT)

    ended = threading.Event()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_it_writes).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            treefold.run(mapping, {"In": endless}, targets={"Out": out})
    finally:
        ended.set()
        signal.signal(signal.SIGINT, earlier)
    assert not any(tmp_path.iterdir())
