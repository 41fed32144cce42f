import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from systems import on_each_device

OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


@on_each_device
def test_three_ranks_solve_together_and_fail_together(device):
    pytest.importorskip("mpi4py")
    if shutil.which("mpiexec") is None:
        pytest.skip("there is no mpiexec")
    command = ["mpiexec", "-n", "3", sys.executable, "-m", "mpi4py", Path(__file__).with_name("on_ranks.py"), device]
    environment = os.environ | OPEN_MPI | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("done") == 3
