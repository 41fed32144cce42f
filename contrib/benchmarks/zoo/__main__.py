"""Makes finite-element systems, and prints Kola's setup plus solve time, in ms, beside that of its peers."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

from .contestants import installed_peers, kola
from .kinds import KINDS, provide, silence_ngsolve


def size_of(name: str, size: str) -> int:
    kind = KINDS[name]
    if size == "gpu":
        return kind.gpu_size or kind.cpu_size
    return kind.cpu_size if size == "cpu" else int(size)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="contrib/zoo", description=__doc__, epilog="Kinds: " + ", ".join(KINDS))
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="by default, all")
    parser.add_argument("--size", default="cpu", help="the rows to aim at, or cpu or gpu for each kind's own")
    parser.add_argument("--programs", type=Path, required=True, help="the folder with kola and its peers")
    parser.add_argument("--store", type=Path, required=True, help="the folder that keeps the systems")
    parser.add_argument("--jobs", type=int, help="systems to make at once; by default, one for each core")
    parser.add_argument("--repeat", type=int, default=1, help="Kola's runs, of which the last counts")
    parser.add_argument("--time-limit", type=float, default=120, help="seconds for each run, with reading the files")
    parser.add_argument("--kola-only", action="store_true", help="run only Kola with its defaults")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.kinds if name not in KINDS]:
        parser.error(f"there is no kind {unknown[0]}; --help lists them")
    if arguments.size not in ("cpu", "gpu") and not (arguments.size.isdecimal() and int(arguments.size) >= 1000):
        parser.error("--size is cpu, gpu or a number from 1000")
    return arguments


def main() -> int:
    """Fails if Kola's defaults leave a system unsolved."""
    arguments = parse_arguments()
    names = arguments.kinds or list(KINDS)
    sizes = [size_of(name, arguments.size) for name in names]
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn"), silence_ngsolve) as pool:
        folders = list(pool.map(provide, names, sizes, repeat(arguments.store)))

    contestants = [kola(arguments.programs, "Kola", repeat=arguments.repeat)]
    if not arguments.kola_only:
        contestants += [
            kola(arguments.programs, "Kola, direct", ["solver=direct"], arguments.repeat),
            kola(arguments.programs, "Kola, iterative", ["auto.direct=false"], arguments.repeat),
            *installed_peers(arguments.programs),
        ]
    print(f"{'':15}" + "".join(f"{contestant.name:>21}" for contestant in contestants) + "  Kola over the best")
    failures = 0
    for name, folder in zip(names, folders, strict=True):
        outcomes = [contestant.run(folder, KINDS[name].hints, arguments.time_limit) for contestant in contestants]
        ratio = outcomes[0].seconds / min(outcome.seconds for outcome in outcomes)
        print(f"{name:15}" + "".join(f"{outcome.text:>21}" for outcome in outcomes) + f"{ratio:20.2f}", flush=True)
        failures += not outcomes[0].converged
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
