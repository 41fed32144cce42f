"""The solvers that the benchmark runs. Each is a program that prints its outcome as Kola's JSON report does."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Outcome:
    converged: bool
    text: str
    seconds: float = float("inf")


@dataclass(frozen=True)
class Contestant:
    """`command` is followed by a matrix, its right-hand side and its hints, as for `kola solve`."""

    name: str
    command: Sequence[str]

    def run(self, folder: Path, hints: Sequence[str], time_limit: float) -> Outcome:
        arguments = [*self.command, str(folder / "A.mtx"), "--rhs", str(folder / "b.mtx")]
        for hint in hints:
            arguments += ["--" + hint.replace("_", "-"), str(folder / f"{hint}.mtx")]
        try:
            process = subprocess.run(arguments, capture_output=True, text=True, timeout=time_limit, check=False)
        except subprocess.TimeoutExpired:
            return Outcome(False, "out of time")
        if process.returncode not in (0, 1) or not process.stdout:
            print(f"{self.name}, {folder.name}: {process.stderr.strip()}", file=sys.stderr)
            return Outcome(False, "error")
        report = json.loads(process.stdout)
        if report["status"] != "converged":
            return Outcome(False, report["status"])
        seconds = report["setup_seconds"] + report["solve_seconds"]
        method = "direct" if report["solver"] == "direct" else f"{report['preconditioner']} {report['iterations']}"
        return Outcome(True, f"{1000 * seconds:.0f} ({method})", seconds)


def kola(programs: Path, name: str, settings: Sequence[str] = (), repeat: int = 1) -> Contestant:
    command = [str(programs / "kola"), "solve", "--json", "--repeat", str(repeat)]
    return Contestant(name, command + [f"--set={setting}" for setting in settings])


def installed_peers(programs: Path) -> list[Contestant]:
    peers = [
        Contestant(name, [str(programs / program)])
        for name, program in (("cuDSS", "kola_peer_cudss"), ("MUMPS", "kola_peer_mumps"))
        if (programs / program).exists()
    ]
    if find_spec("pyamg") is not None:
        peers.append(Contestant("PyAMG", [sys.executable, str(Path(__file__).with_name("peer_pyamg.py"))]))
    return peers
