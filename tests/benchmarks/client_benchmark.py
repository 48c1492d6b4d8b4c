#!/usr/bin/env python3
"""Measures the real client against a real server on loopback. docs/client-reference.md has the figures."""

import argparse
import contextlib
import gzip
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


class Rig:
    """A project and an attached client in a folder. The client's wrapper notes when it starts and exits."""

    def __init__(self, programs, folder, stack):
        self.programs, self.folder, self.stack = programs, folder, stack
        shutil.copy(programs / "pulsegrid-client", folder)
        wrapper = folder / "pulsegrid-wrapper"
        wrapper.write_text(f"""#!/bin/bash
[ "$1" = doctor ] && exec "{programs}/pulsegrid-wrapper" "$@"
start=$EPOCHREALTIME
"{programs}/pulsegrid-wrapper" "$@"
status=$?
echo "$start $EPOCHREALTIME" >> "{folder}/times"
exit $status
""")
        wrapper.chmod(0o700)
        self.run(programs / "pulsegrid-server", "init", "project", "--url", "http://127.0.0.1:0/")
        url = self.start(programs / "pulsegrid-server", "serve", "project").stdout.readline().split()[1]
        self.client("attach", url)

    def run(self, *command):
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def start(self, *command):
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.stack.callback(process.wait)
        self.stack.callback(process.terminate)
        return process

    def client(self, *arguments):
        return self.run("./pulsegrid-client", *arguments, "--data-dir", "data")

    def start_daemon(self):
        daemon = self.start("./pulsegrid-client", "run", "--data-dir", "data")
        while not json.loads(self.client("status", "--json"))["devices"]:
            time.sleep(0.2)
        return daemon


def cpu_time_s(pid):
    """With that of its finished children, such as probes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def idle(rig, options):
    pid = rig.start_daemon().pid
    time.sleep(1)
    before_s = cpu_time_s(pid)
    time.sleep(options.seconds)
    percent = 100 * (cpu_time_s(pid) - before_s) / options.seconds
    resident_mb = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
    print(f"idle for {options.seconds} s: {resident_mb:.1f} MB resident, {percent:.3f}% of a core")


def queue(rig, _options):
    rig.client("pause")
    with contextlib.closing(sqlite3.connect(rig.folder / "data/client.db")) as database, database:
        blank = {name: "" if kind == "TEXT" else 0 for _, name, kind, *_ in database.execute("PRAGMA table_info(task)")}
        file = dict(name="f", open_name="f", url="http://127.0.0.1/" + 64 * "f", bytes=1, md5=32 * "0", max_bytes=1,
                    upload_token="", is_uploaded=False)
        task = blank | dict(project_id=1, state="ready", deadline_unix_s=int(time.time()) + 86400, operations=1e12,
                            arguments="[]", inputs=json.dumps(3 * [file]), outputs=json.dumps([file]))
        database.executemany(f"INSERT INTO task VALUES ({', '.join(':' + name for name in task)})",
                             (task | dict(id=n, name=f"task{n}") for n in range(1, 10_001)))
    rig.start_daemon()
    for flags in [], ["--json"]:
        times_ms = []
        for _ in range(30):
            start_s = time.perf_counter()
            text = rig.client("status", *flags)
            times_ms.append(1000 * (time.perf_counter() - start_s))
            assert "10000" in text, text
        print(f"status {flags} with 10,000 tasks: median {statistics.median(times_ms):.0f} ms, "
              f"worst {max(times_ms):.0f} ms")


def run_tasks(rig, case, count, percent):
    """Returns each task's start and end."""
    (rig.folder / "data/settings.toml").write_text(f"gpu.percent = {percent}\ncpu.percent = {percent}\n")
    words = (case / "args").read_text().split()
    flags = dict(zip(words[::2], words[1::2]))
    series = (case / flags["-i"]).read_bytes()
    series = series if series.startswith(b"\x1f\x8b") else gzip.compress(series)
    names = [f"{percent}_{count}_{n}{Path(flags['-i']).suffix}" for n in range(count)]
    for name in names:  # The server would take identical files for one, so gzip's time stamp differs.
        (rig.folder / name).write_bytes(series[:4] + os.urandom(4) + series[8:])
    settings = [word for flag in ("-A", "-P", "-f") for word in (flag, flags[flag])]
    rig.run(rig.programs / "pulsegrid-server", "submit", "project", "--quorum", "1", "--bundle", "1",
            "--task-minutes", "1000", "--bank", case / flags["-t"], "--zap", case / flags["-l"], *settings, *names)
    (rig.folder / "times").write_text("")
    rig.client("run", "--exit-when-idle")
    times = [tuple(map(float, line.split())) for line in (rig.folder / "times").read_text().splitlines()]
    assert len(times) == count and json.loads(rig.client("status", "--json"))["projects"][0]["tasks_failed"] == 0
    return times


def tasks(rig, options):
    case = options.case.resolve()
    run_tasks(rig, case, 1, 100)  # Compiles the kernels.
    full = run_tasks(rig, case, 10, 100)
    gaps_ms = [1000 * (later[0] - earlier[1]) for earlier, later in zip(full, full[1:])]
    full_s = (full[-1][1] - full[0][0]) / len(full)
    print(f"ten tasks, {full_s:.3f} s each: median gap {statistics.median(gaps_ms):.1f} ms, "
          f"worst {max(gaps_ms):.1f} ms")
    half = run_tasks(rig, case, 20, 50)
    half_s = (half[-1][1] - half[0][0]) / len(half)
    print(f"twenty tasks at 50%, {half_s:.3f} s each: {100 * full_s / half_s:.1f}% of full speed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of built programs")
    commands = parser.add_subparsers(required=True)
    subparsers = {action: commands.add_parser(action.__name__) for action in (idle, queue, tasks)}
    for action, subparser in subparsers.items():
        subparser.set_defaults(action=action)
    subparsers[idle].add_argument("--seconds", type=int, default=120)
    subparsers[tasks].add_argument("case", type=Path, help="a folder with a search's files, and its flags in 'args'")
    options = parser.parse_args()
    os.environ["LC_ALL"] = "C"
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        options.action(Rig(options.programs.resolve(), Path(folder), stack), options)


if __name__ == "__main__":
    main()
