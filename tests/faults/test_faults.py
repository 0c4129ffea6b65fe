"""The promises under "Faults" in docs/data.md, with the fault at each of a run's file operations in turn."""

import ctypes
import errno
import itertools
import json
import os
import resource
import shutil
import signal
from collections.abc import Iterator

from program import Outcome, ProgramTest, Run

JOB = """
treefold: 1
sources:
  Orders: {path: orders.csv, on_error: reject, rejects: out/rejects.ndjson}
  Lines: lines.csv
steps:
  Nested: {from: Orders, fields: [Orders.*, {lines: {array: Lines, link: id, fields: [n]}}], order_by: name DESC}
targets:
  Nested: [out/replaced.ndjson, {path: out/appended.json, append: true}, out/new/made.parquet]
"""
OLDER = {"replaced.ndjson": b'{"older":1}\n', "appended.json": b'[{"older":2}]\n'}
RUN = "run job.yaml --threads 2 --temp-dir temp"
SPILLING_RUN = RUN + " --spill-size 1"
CHANGES = "mkdir write pwrite link rename unlink"

type Files = dict[str, bytes | None]  # None for a folder


def fault(calls: str, at: int, *, signal_number: int = 0, error: int = 0) -> dict[str, str]:
    return {
        "LD_PRELOAD": os.environ["FAULT_PRELOAD"],
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "FAULT_CALLS": calls,
        "FAULT_AT": str(at),
        "FAULT_SIGNAL": str(int(signal_number)),
        "FAULT_ERRNO": str(error),
    }


def obey_permissions() -> None:
    """Root gives up the right to write anywhere. Other users lack it, and the call fails."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


class Faults(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("job.yaml", JOB)
        self.write("orders.csv", "id,name\n1,a\n2,b\n3,c,one too many\n")
        self.write("lines.csv", "id,n\n1,10\n2,20\n1,30\n")
        (self.folder / "temp").mkdir()
        self.restore()
        self.succeed(RUN)
        self.newer = self.files()
        self.restore()

    def restore(self) -> None:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        for name, content in OLDER.items():
            self.write(f"out/{name}", content)

    def files(self) -> Files:
        self.assertEqual(list((self.folder / "temp").iterdir()), [])
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.read_bytes() if path.is_file() else None for path in out.rglob("*")}

    def at_each(self, calls: str, *, signal_number: int = 0, error: int = 0) -> Iterator[Outcome]:
        for at in itertools.count(1):
            self.restore()
            outcome = Run(
                self.folder, SPILLING_RUN, fault(calls, at, signal_number=signal_number, error=error)
            ).finish()
            if "[fault]" not in outcome.messages:
                self.assertGreater(at, 1, f"the run never calls {calls}")
                self.assertEqual(self.files(), self.newer)
                return
            yield outcome

    def paused_at_each(self, calls: str, command: str) -> Iterator[Run]:
        """The caller sends SIGCONT."""
        for at in itertools.count(1):
            self.restore()
            run = Run(self.folder, command, fault(calls, at, signal_number=signal.SIGSTOP))
            self.addCleanup(run.process.kill)
            if not run.has_stopped():
                self.assertEqual(run.finish().code, 0)
                self.assertGreater(at, 1, f"the run never calls {calls}")
                return
            yield run

    def assert_failed_cleanly(self, outcome: Outcome, message: str) -> None:
        self.assertEqual(outcome.code, 3, outcome.messages)
        self.assertIn(message, outcome.messages)
        self.assertEqual(self.files(), OLDER)

    def test_a_kill_leaves_each_file_older_or_newer_and_the_next_run_tidies_up(self) -> None:
        counts_of_newer = set()
        for outcome in self.at_each(CHANGES.replace(" unlink", ""), signal_number=signal.SIGKILL):
            self.assertEqual(outcome.code, -signal.SIGKILL)
            files = self.files()
            targets = [name for name, content in self.newer.items() if content is not None]
            for name in targets:
                self.assertIn(files.get(name), (OLDER.get(name), self.newer[name]), name)
            counts_of_newer.add(sum(files.get(name) == self.newer[name] for name in targets))
            self.succeed(RUN)
            self.assertEqual(self.files().keys(), self.newer.keys())
        self.assertEqual(counts_of_newer, {0, 1, 2, 3})

    def test_an_interrupt_leaves_all_files_older_or_all_newer(self) -> None:
        codes = set()
        for outcome in self.at_each(CHANGES, signal_number=signal.SIGINT):
            self.assertEqual(self.files(), self.newer if outcome.code == 0 else OLDER)
            codes.add(outcome.code)
        self.assertEqual(codes, {0, 130})

    def test_a_full_disk(self) -> None:
        for outcome in self.at_each("mkdir write", error=errno.ENOSPC):
            self.assert_failed_cleanly(outcome, "No space left on device")

    def test_a_full_disk_in_a_spill(self) -> None:
        for outcome in self.at_each("pwrite", error=errno.ENOSPC):
            self.assert_failed_cleanly(outcome, "--temp-dir")

    def test_a_limit_on_the_size_of_files(self) -> None:
        run = Run(self.folder, RUN, prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assert_failed_cleanly(run.finish(), "File too large")

    def test_a_read_that_fails(self) -> None:
        for outcome in self.at_each("pread", error=errno.EIO):
            self.assert_failed_cleanly(outcome, "Input/output error")

    def test_a_rename_that_fails_takes_the_earlier_ones_back(self) -> None:
        for outcome in self.at_each("rename", error=errno.EIO):
            self.assert_failed_cleanly(outcome, "Input/output error")

    def test_a_file_system_without_links(self) -> None:
        for outcome in self.at_each("link", error=errno.EPERM):
            self.assertEqual((outcome.code, self.files()), (0, self.newer))

    def test_what_may_not_be_written(self) -> None:
        for name in ("out", "out/replaced.ndjson", "out/appended.json", "temp"):
            with self.subTest(name):
                (self.folder / name).chmod(0o555)
                outcome = Run(self.folder, SPILLING_RUN, prepare=obey_permissions).finish()
                (self.folder / name).chmod(0o755)
                self.assert_failed_cleanly(outcome, "Permission denied")
                self.assertIn(name, outcome.messages)

    def test_an_input_that_changes_is_refused_or_read_in_one_version(self) -> None:
        # The same types and size, so that nothing but the header tells the two apart.
        before, after = "a,b\n" + "1,2\n" * 400_000, "b,a\n" + "4,3\n" * 400_000
        versions = [b'{"a":1,"b":2}\n' * 400_000, b'{"b":4,"a":3}\n' * 400_000]
        for is_replaced in (False, True):
            refusals = 0
            self.write("in.csv", before)
            for run in self.paused_at_each("pread", "convert in.csv -o out/rows.ndjson --threads 1 --batch-size 1MB"):
                if is_replaced:
                    (self.folder / "in.csv").unlink()
                self.write("in.csv", after)
                os.utime(self.folder / "in.csv", (1, 1))  # the clock may be too coarse to tell
                run.process.send_signal(signal.SIGCONT)
                outcome = run.finish()
                if outcome.code == 0:
                    self.assertTrue(self.files()["rows.ndjson"] in versions)
                else:
                    self.assert_failed_cleanly(outcome, "in.csv changed while it was read")
                    refusals += 1
                self.write("in.csv", before)
            self.assertGreater(refusals, 0)

    def test_a_whole_run_in_the_middle_of_another_to_the_same_targets(self) -> None:
        self.succeed(RUN)
        self.succeed(RUN)
        after_two = self.files()
        for first in self.paused_at_each("mkdir write", RUN):
            second = Run(self.folder, RUN).finish()
            first.process.send_signal(signal.SIGCONT)
            self.assertEqual((first.finish().code, second.code), (0, 0))
            self.assertEqual(self.files(), after_two)

    def test_what_a_closed_pipe_dropped_is_not_counted_as_written(self) -> None:
        self.write("pipe.yaml", "treefold: 1\nsources: {Lines: lines.csv}\ntargets: {Lines: ['-', out/lines.csv]}")
        reader, writer = os.pipe()
        os.close(reader)
        outcome = Run(self.folder, "run pipe.yaml --report report.json", output=writer).finish()
        os.close(writer)
        self.assertEqual(outcome.code, 0, outcome.messages)
        self.assertIn("the reader of standard output closed it early", outcome.messages)
        written = json.loads((self.folder / "report.json").read_text())["written"]
        self.assertEqual([target["records"] for target in written], [0, 3])
