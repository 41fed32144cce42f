"""Has pip compile Kola's libraries into the package."""

import os
import re
import shutil
import subprocess
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).parent


def cuda_version() -> str | None:
    """The major one, if the GPU's library is to be built."""
    nvcc = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    if nvcc is None or os.environ.get("KOLA_BACKEND", "cuda") != "cuda":
        return None
    return str(re.findall(r"release (\d+)", subprocess.check_output([nvcc, "--version"], text=True))[0])


class Libraries(BuildHookInterface):
    def dependencies(self) -> list[str]:
        """cuDSS's header. The library itself is an extra."""
        version = cuda_version()
        return [f"nvidia-cudss-cu{version}==1.0.*"] if version and os.environ.get("KOLA_CUDSS") != "off" else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = HERE / "pykola" / "lib"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        nvidia = find_spec("nvidia")
        sites = [str(Path(place).parent) for place in (nvidia and nvidia.submodule_search_locations) or []]
        environment = {"cudss_ROOT": os.pathsep.join(sites), "KOLA_PACKAGES": "off", **os.environ}
        subprocess.run([HERE / "build_libraries", folder], check=True, env=environment)
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
