"""Signals, threads, forks and the end of the interpreter, each in a process of its own."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pykola
from systems import laplacian, on_each_device, random_vector, relative_residual

# Its solve ends only if it is stopped: GMRES(1) gains next to nothing in a step.
PREAMBLE = """
import os, signal, sys, threading, numpy, pykola, systems
A = systems.laplacian(1000)
b = numpy.ones(A.shape[0])
endless = dict(solver="gmres", gmres={"restart": 1}, preconditioner="none", max_iterations=10**9, device=sys.argv[1])
def signal_soon(number):
    threading.Timer(0.5, os.kill, [os.getpid(), number]).start()
"""


def run(script, device="cpu"):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PREAMBLE + script, device]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=Path(__file__).parent)
    return done.returncode, done.stdout.strip(), done.stderr


@on_each_device
def test_ctrl_c_from_another_thread_ends_a_solve_and_leaves_the_solver_usable(device):
    script = """
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
solver = pykola.Solver(A, **endless)
signal_soon(signal.SIGINT)
try:
    solver.solve(b)
except KeyboardInterrupt:
    solver.set_options(solver="cg", preconditioner="amg")
    print(solver.solve(b)[1].status, signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    assert run(script, device) == (0, "converged True", "")


def test_another_signal_stops_a_solve_only_if_its_handler_raises():
    script = """
signal.signal(signal.SIGUSR1, lambda *_: (print("heard"), signal_soon(signal.SIGTERM)))
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
solver = pykola.Solver(A, **endless)
signal_soon(signal.SIGUSR1)
solver.solve(b)
"""
    assert run(script) == (7, "heard", "")


@on_each_device
def test_the_interpreter_exits_cleanly_with_a_live_solver_and_a_solving_daemon(device):
    script = """
has_begun = threading.Event()
solver = pykola.Solver(A, callback=lambda *_: has_begun.set(), **endless)
solver.itself = solver
threading.Thread(target=solver.solve, args=[b], daemon=True).start()
has_begun.wait()
"""
    assert run(script, device) == (0, "", "")


@on_each_device
def test_a_thread_other_than_the_main_one_may_be_the_first(device):
    script = """
def solve():
    print(pykola.solve(A, b, device=sys.argv[1])[1].status)
thread = threading.Thread(target=solve)
thread.start()
thread.join()
solve()
"""
    assert run(script, device) == (0, "converged\nconverged", "")


def test_a_forked_child_solves_after_its_parent_has():
    script = """
import multiprocessing
def solve(_):
    return pykola.solve(A, b)[1].status
solve(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map(solve, [0]))
"""
    assert run(script) == (0, "converged", "")


@on_each_device
def test_threads_share_a_solver_or_have_their_own(device):
    A = laplacian(100)
    shared = pykola.Solver(A, device=device)

    def residual(seed):
        b = random_vector(A, seed)
        return relative_residual(A, shared @ b if seed % 2 else pykola.solve(A, b, device=device)[0], b)

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(residual, range(16))) <= 1e-8


@on_each_device
def test_releasing_memory_leaves_solvers_whole(device):
    A = laplacian(50)
    solver = pykola.Solver(A, device=device)
    pykola.release_memory()
    assert solver.solve(random_vector(A))[1].converged
