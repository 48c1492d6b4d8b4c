#!/usr/bin/env python3
"""Times the page, the metrics, `status` and `results` on a large project. docs/performance.md has the figures."""

import argparse
import contextlib
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

SURVEY = Path(__file__).parents[1] / "server" / "views" / "survey.sql"


def fill(project, options):
    with contextlib.closing(sqlite3.connect(project / "project.db")) as database:
        database.execute(
            "CREATE TEMP TABLE size AS SELECT ? AS now, ? AS hosts, ? AS series, ? AS done, 100 AS result_rows",
            (int(time.time()), options.hosts, options.work_units, options.done))
        database.executescript(SURVEY.read_text())


def time_command(server, project, command, *flags, note=""):
    # A child of this process would count our memory as its own.
    usage = subprocess.run(["time", "-f", "%e s, CPU %U + %S s, %M KB", server, command, project, *flags],
                           check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True).stderr
    print(f"{' '.join([command, *flags, note]):28} {usage}", end="", flush=True)


def time_page(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    times_s = []
    for _ in range(9):
        start = time.perf_counter()
        size = len(opener.open(url).read())
        times_s.append(time.perf_counter() - start)
        time.sleep(12 * times_s[-1])  # Until the server has dropped its copy.
    print(f"{url:28} median {statistics.median(times_s) * 1e3:.1f} ms, "
          f"longest {max(times_s) * 1e3:.1f} ms, {size} bytes", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built programs")
    parser.add_argument("--hosts", type=int, default=10_000)
    parser.add_argument("--work-units", type=int, default=1_000_000)
    parser.add_argument("--done", type=int, default=50_000, help="each takes 16 KB of disk")
    options = parser.parse_args()
    server = options.programs / "pulsegrid-server"
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "project"
        subprocess.run([server, "init", project, "--url", "http://127.0.0.1:0/"], check=True)
        fill(project, options)
        with subprocess.Popen([server, "serve", project], stdout=subprocess.PIPE, text=True) as serving:
            try:
                url = serving.stdout.readline().split()[1]
                for page in ("", "metrics", "health"):
                    time_page(url + page)
            finally:
                serving.terminate()
        time_command(server, project, "status")
        time_command(server, project, "status", "--json")
        time_command(server, project, "results", "--no-files")
        time_command(server, project, "results", note="(writing all files)")
        time_command(server, project, "results", note="(again)")


if __name__ == "__main__":
    main()
