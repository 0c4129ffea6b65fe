"""MinIO and Azurite behind one interface, filled and read by their makers' own clients.

Every client gets an explicit endpoint, region and key, so that no SDK looks for another host.
"""

import base64
import contextlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import urllib3
from azure.storage.blob import BlobServiceClient, ContainerClient
from minio import Minio
from servers import HOST, free_port, listens, serving

USER = "treefoldtests"
SECRET = base64.b64encode(b"known only to these tests").decode()
WRONG_SECRET = base64.b64encode(b"not the one of the server").decode()
REGION = "us-east-1"


@dataclass
class S3:
    port: int
    bucket: str
    scheme = "s3"

    @staticmethod
    @contextlib.contextmanager
    def server(folder: Path) -> Iterator[int]:
        port = free_port()
        env = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": SECRET}

        def is_ready() -> bool:
            return listens(port) and urllib3.request("GET", f"http://{HOST}:{port}/minio/health/cluster").status == 200

        with serving(["minio", "server", "--address", f"{HOST}:{port}", folder / "data"], folder, is_ready, env):
            yield port

    def env(self, port: int | None = None, secret: str = SECRET) -> dict[str, str]:
        return {
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": f"http://{HOST}:{port or self.port}",
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": USER,
            "AWS_SECRET_ACCESS_KEY": secret,
        }

    @property
    def client(self) -> Minio:
        return Minio(f"{HOST}:{self.port}", access_key=USER, secret_key=SECRET, secure=False, region=REGION)

    def create(self) -> None:
        self.client.make_bucket(self.bucket)

    def put(self, key: str, data: bytes) -> None:
        self.client.put_object(self.bucket, key, io.BytesIO(data), len(data))

    def contents(self) -> dict[str, bytes]:
        keys = [str(entry.object_name) for entry in self.client.list_objects(self.bucket, recursive=True)]
        return {key: self.client.get_object(self.bucket, key).data for key in keys}


@dataclass
class Azure:
    port: int
    bucket: str
    scheme = "abfs"

    @staticmethod
    @contextlib.contextmanager
    def server(folder: Path) -> Iterator[int]:
        port = free_port()
        command = ["azurite-blob", "--blobHost", HOST, "--blobPort", str(port), "--silent"]
        command += ["--disableTelemetry", "--skipApiVersionCheck", "--inMemoryPersistence"]
        with serving(command, folder, lambda: listens(port), {"AZURITE_ACCOUNTS": f"{USER}:{SECRET}"}):
            yield port

    def endpoint(self, port: int | None = None) -> str:
        return f"http://{HOST}:{port or self.port}/{USER}"

    def env(self, port: int | None = None, secret: str = SECRET) -> dict[str, str]:
        connection = f"AccountName={USER};AccountKey={secret};BlobEndpoint={self.endpoint(port)}"
        return {"AZURE_STORAGE_CONNECTION_STRING": connection}

    @property
    def client(self) -> ContainerClient:
        key = {"account_name": USER, "account_key": SECRET}
        return BlobServiceClient(self.endpoint(), key, use_env_settings=False).get_container_client(self.bucket)

    def create(self) -> None:
        self.client.create_container()

    def put(self, key: str, data: bytes) -> None:
        self.client.upload_blob(key, data, overwrite=True)

    def contents(self) -> dict[str, bytes]:
        return {blob.name: self.client.download_blob(blob.name).readall() for blob in self.client.list_blobs()}


Store = S3 | Azure
