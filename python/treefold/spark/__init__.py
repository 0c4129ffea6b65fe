"""Treefold on Spark 4.1 or later. Spark shuffles, schedules and retries; Treefold's own operators do the work."""

from treefold.spark._run import Result, run

__all__ = ["Result", "run"]
