"""S3 against MinIO, and Azure against Azurite."""

import contextlib
import gzip
import itertools
import json
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from azure.storage.blob import generate_blob_sas, generate_container_sas
from conftest import Treefold
from proxy import Answer, Request, proxy
from servers import Relay, free_port
from stores import REGION, S3, SECRET, USER, WRONG_SECRET, Azure, Store

# Several parts of an upload, and several windows of a download.
LARGE = "".join(f'{{"id":{i},"text":"{str(i) * 40}"}}\n' for i in range(110_000)).encode()


@pytest.fixture(scope="module", params=[S3, Azure])
def server(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[tuple[type[Store], int]]:
    with request.param.server(tmp_path_factory.mktemp("server")) as port:
        yield request.param, port


@pytest.fixture
def store(server: tuple[type[Store], int], treefold: Treefold) -> Store:
    kind, port = server
    made = kind(port, uuid.uuid4().hex)
    made.create()
    treefold.env.update(made.env())
    return made


def address(store: Store, key: str) -> str:
    return f"{store.scheme}://{store.bucket}/{key}"


def ids(text: str) -> list[int]:
    return [json.loads(line)["id"] for line in text.splitlines()]


def test_globs_and_folders_find_what_they_find_on_disk(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    keys = ["in/a.csv", "in/b b+ü%.csv", "in/2025/c.csv", "in/2026/01/d.csv", "in/.hidden.csv", "inner/e.csv"]
    for number, key in enumerate(keys):
        store.put(key, f"id\n{number}\n".encode())
        (tmp_path / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / key).write_text(f"id\n{number}\n")
    for pattern in ["in/*.csv", "in/**/*.csv", "in", "in/", "in/202[56]/*.csv", "*/?.csv", "in/*/*/d.csv", keys[1]]:
        local = treefold("convert", pattern, "--file-column", "file").stdout
        assert treefold("convert", address(store, pattern), "--file-column", "file").stdout == local, pattern


@pytest.mark.parametrize("name", ["out.ndjson", "out.parquet"])
def test_large_file_goes_there_and_back(treefold: Treefold, store: Store, tmp_path: Path, name: str) -> None:
    (tmp_path / "in.ndjson").write_bytes(LARGE)
    for target in (name, address(store, name)):
        treefold("convert", "in.ndjson", "-o", target, "--out-compression", "none")
    assert store.contents() == {name: (tmp_path / name).read_bytes()}
    assert treefold("convert", address(store, name)).stdout.encode() == LARGE


def test_parquet_takes_few_requests(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    rows = "".join(",".join(str(row * column) for column in range(1, 9)) + "\n" for row in range(400_000))
    (tmp_path / "in.csv").write_text("a,b,c,d,e,f,g,h\n" + rows)
    treefold("convert", "in.csv", "-o", address(store, "in.parquet"))
    requests: list[Request] = []
    with proxy(store.port, requests.append) as port:
        treefold("convert", address(store, "in.parquet"), "-o", "out.csv", env=store.env(port))
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "in.csv").read_bytes()
    # Four row groups, and the footer each time that the file is opened.
    assert sum(request.method == "GET" for request in requests) <= 10


def test_parts_compression_and_empty_objects(treefold: Treefold, store: Store) -> None:
    store.put("part_0.csv.gz", b"older")
    treefold("convert", "-", "-o", address(store, "part.csv.gz"), "--split-rows", "2", stdin='{"id":1}{"id":2}{"id":3}')
    found = {key: gzip.decompress(data) for key, data in store.contents().items()}
    assert found == {"part_0.csv.gz": b"id\n1\n2\n", "part_1.csv.gz": b"id\n3\n"}
    treefold("convert", "-", "-o", address(store, "none.ndjson"), stdin="[]")
    assert store.contents()["none.ndjson"] == b""
    assert treefold("convert", address(store, "none.ndjson")).stdout == ""


def test_bad_record_leaves_the_older_object(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    store.put("out.ndjson", b"older")
    (tmp_path / "in.ndjson").write_bytes(LARGE + b'{"id":')
    treefold("convert", "in.ndjson", "-o", address(store, "out.ndjson"), exit_code=1)
    assert store.contents() == {"out.ndjson": b"older"}


def test_two_spellings_of_one_object_are_one_target(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    schemes = ["s3", "s3a"] if isinstance(store, S3) else ["abfs", "abfss"]
    targets = {name: f"{scheme}://{store.bucket}/out.csv" for name, scheme in zip("AB", schemes, strict=True)}
    (tmp_path / "in.csv").write_text("id\n1\n")
    (tmp_path / "m.yaml").write_text(
        json.dumps({"treefold": 1, "sources": {"A": "in.csv", "B": "in.csv"}, "targets": targets})
    )
    assert "two targets" in treefold("run", "m.yaml", exit_code=2).stderr
    assert store.contents() == {}


def test_missing_object_names_a_near_one(treefold: Treefold, store: Store) -> None:
    store.put("in/orders.csv", b"id\n1\n")
    assert "did you mean 'orders.csv'" in treefold("convert", address(store, "in/order.csv"), exit_code=3).stderr
    assert "no file matches" in treefold("convert", address(store, "out/*.csv"), exit_code=3).stderr


@pytest.mark.parametrize("arguments", [["@/in.csv"], ["@/*.csv"], ["-", "-o", "@/out.csv"]])
def test_missing_bucket_and_wrong_key(treefold: Treefold, store: Store, arguments: list[str]) -> None:
    def fails(bucket: str, env: dict[str, str]) -> str:
        filled = [argument.replace("@", f"{store.scheme}://{bucket}") for argument in arguments]
        message = treefold("convert", *filled, stdin='{"id":1}', env=env, exit_code=3).stderr
        assert SECRET not in message and WRONG_SECRET not in message
        return message

    noun = "bucket" if isinstance(store, S3) else "container"
    assert f"there is no {noun} nowhere" in fails("nowhere", store.env())
    assert "the credentials are wrong" in fails(store.bucket, store.env(secret=WRONG_SECRET))
    assert store.contents() == {}


def test_key_in_the_address_is_refused_unseen(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    source = f"{store.scheme}://{USER}:{SECRET}@{store.bucket}/in.csv"
    (tmp_path / "m.yaml").write_text(f"treefold: 1\nsources: {{In: '{source}'}}\ntargets: {{In: '-'}}\n")
    message = treefold("run", "m.yaml", exit_code=2).stderr
    assert "takes no key" in message and SECRET not in message


def test_server_goes_away(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    """In mid-write, in mid-read and before the start; all at once, since each waits out its retries."""
    store.put("out.ndjson", b"older")
    store.put("in.ndjson", LARGE)
    (tmp_path / "m.yaml").write_text(
        f"treefold: 1\nsources: {{In: in.ndjson}}\ntargets: {{In: [local.csv, '{address(store, 'out.ndjson')}']}}\n"
    )
    (tmp_path / "in.ndjson").write_bytes(LARGE)
    read = ["convert", address(store, "in.ndjson"), "-o", "read.csv"]
    with (
        contextlib.closing(Relay(store.port, len(LARGE) * 9 // 10)) as writing,
        contextlib.closing(Relay(store.port, len(LARGE) // 2)) as reading,
    ):
        runs = {
            "write": treefold.start("run", "m.yaml", env=store.env(writing.port)),
            "read": treefold.start(*read, env=store.env(reading.port)),
            "open": treefold.start(*read, env=store.env(free_port())),
        }
        outcomes = {action: (run.communicate(timeout=300)[1], run.returncode) for action, run in runs.items()}
    assert writing.went_away and reading.went_away
    for action, (message, code) in outcomes.items():
        assert code == 3 and f"cannot {action} " in message and "the server does not answer" in message, message
        assert SECRET not in message
    assert store.contents() == {"in.ndjson": LARGE, "out.ndjson": b"older"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.ndjson", "m.yaml"]


@pytest.mark.parametrize("server", [Azure], indirect=True)
def test_azure_address_with_account_and_a_token(treefold: Treefold, store: Azure) -> None:
    store.put("in.csv", b"id\n7\n")
    expiry = datetime.now(UTC) + timedelta(hours=1)
    token = generate_container_sas(USER, store.bucket, account_key=SECRET, permission="rl", expiry=expiry)
    env = {"AZURE_STORAGE_CONNECTION_STRING": f"BlobEndpoint={store.endpoint()};SharedAccessSignature={token}"}
    # The endpoint in the environment decides where requests go. The reserved domain makes sure of it.
    root = f"abfss://{store.bucket}@{USER}.dfs.invalid"
    assert ids(treefold("convert", f"{root}/*.csv", env=env).stdout) == [7]
    message = treefold("convert", f"{root}/in.csv", "-o", f"{root}/out.csv", env=env, exit_code=3).stderr
    assert "do not allow it" in message and token.split("sig=")[1] not in message


@pytest.mark.parametrize("server", [Azure], indirect=True)
def test_azure_refusal_arrives_together_with_100_continue(treefold: Treefold, store: Azure) -> None:
    expiry = datetime.now(UTC) + timedelta(hours=1)
    token = generate_container_sas(USER, store.bucket, account_key=SECRET, permission="rl", expiry=expiry)
    with contextlib.closing(Relay(store.port, delay=0.3)) as slow:
        connection = f"BlobEndpoint={store.endpoint(slow.port)};SharedAccessSignature={token}"
        treefold.env["AZURE_STORAGE_CONNECTION_STRING"] = connection
        message = treefold("convert", "-", "-o", address(store, "out.csv"), stdin='{"id":1}', exit_code=3).stderr
    assert "do not allow it" in message


@pytest.mark.parametrize("name", ["in.parquet", "in.ndjson"])
def test_object_is_replaced_during_the_read(treefold: Treefold, store: Store, tmp_path: Path, name: str) -> None:
    """Before each of the run's reads in turn, the last one too, by an object of the same size."""
    versions = []
    for digit in (b"1", b"2"):
        (tmp_path / "rows.ndjson").write_bytes(LARGE.replace(b'"text":"', b'"text":"' + digit))
        treefold("convert", "rows.ndjson", "-o", name, "--out-compression", "none", "--batch-size", "4MB")
        versions.append((tmp_path / name).read_bytes())

    def read_with_change_at(wanted: int, exit_code: int) -> tuple[int, str]:
        store.put(name, versions[0])
        reads = itertools.count()

        def replace(request: Request) -> None:
            if request.method == "GET" and name in request.target.partition("?")[0] and next(reads) == wanted:
                store.put(name, versions[1])

        with proxy(store.port, replace) as port:
            arguments = ["convert", address(store, name), "-o", "out.csv", "--threads", "1"]
            message = treefold(*arguments, env=store.env(port), exit_code=exit_code).stderr
        return next(reads), message

    count, _ = read_with_change_at(-1, 0)
    (tmp_path / "out.csv").unlink()
    for wanted in {0, count // 2, count - 1}:
        assert "changed" in read_with_change_at(wanted, 3)[1]
        assert not (tmp_path / "out.csv").exists()


def test_busy_server_is_waited_for(treefold: Treefold, store: Store, tmp_path: Path) -> None:
    (tmp_path / "in.ndjson").write_bytes(LARGE)
    first_parts = []

    def slow_down(request: Request) -> Answer | None:
        if request.method != "PUT":
            return None
        first_parts.append(time.monotonic())
        return Answer(503, "SlowDown") if time.monotonic() < first_parts[0] + 5 else None

    with proxy(store.port, slow_down) as port:
        treefold("convert", "in.ndjson", "-o", address(store, "out.ndjson"), env=store.env(port))
    assert store.contents() == {"out.ndjson": LARGE}


@pytest.mark.parametrize("server", [S3], indirect=True)
@pytest.mark.parametrize("refused", ["partNumber=1", "partNumber=2"])
def test_failed_upload_is_aborted(treefold: Treefold, store: S3, tmp_path: Path, refused: str) -> None:
    (tmp_path / "in.ndjson").write_bytes(LARGE)
    methods = []

    def refuse(request: Request) -> Answer | None:
        methods.append(request.method)
        return Answer(403, "AccessDenied") if refused in request.target else None

    with proxy(store.port, refuse) as port:
        treefold("convert", "in.ndjson", "-o", address(store, "out.ndjson"), env=store.env(port), exit_code=3)
    assert methods[-1] == "DELETE"
    assert store.contents() == {}


@pytest.mark.parametrize("server", [S3], indirect=True)
def test_bucket_in_another_region(treefold: Treefold, store: S3) -> None:
    store.put("in.csv", b"id\n7\n")

    def redirect(request: Request) -> Answer | None:
        is_right = f"/{REGION}/s3/" in request.headers["Authorization"]
        return None if is_right else Answer(301, "PermanentRedirect", {"x-amz-bucket-region": REGION})

    with proxy(store.port, redirect) as port:
        env = {**store.env(port), "AWS_REGION": "eu-west-3"}
        treefold("convert", address(store, "in.csv"), "-o", address(store, "out.csv"), env=env)
    assert store.contents()["out.csv"] == b"id\n7\n"


@pytest.mark.parametrize("server", [Azure], indirect=True)
def test_azure_token_for_one_blob(treefold: Treefold, store: Azure) -> None:
    store.put("in/a.csv", b"id\n7\n")

    def env(blob: str, permission: str) -> dict[str, str]:
        expiry = datetime.now(UTC) + timedelta(hours=1)
        token = generate_blob_sas(USER, store.bucket, blob, account_key=SECRET, permission=permission, expiry=expiry)
        return {"AZURE_STORAGE_CONNECTION_STRING": f"BlobEndpoint={store.endpoint()};SharedAccessSignature={token}"}

    assert ids(treefold("convert", address(store, "in/a.csv"), env=env("in/a.csv", "r")).stdout) == [7]
    treefold("convert", "-", "-o", address(store, "out/b.csv"), stdin='{"id":8}', env=env("out/b.csv", "rcw"))
    assert store.contents()["out/b.csv"] == b"id\n8\n"


def test_partition_folders_are_columns(treefold: Treefold, store: Store) -> None:
    store.put("lake/day=2026-03-01/p.csv", b"id\n1\n")
    store.put("lake/_temporary/p.csv", b"id\n2\n")
    assert treefold("convert", address(store, "lake")).stdout == '{"id":1,"day":"2026-03-01"}\n'
