"""download.py PROJECT FILE TARGET copies one file of a project from the package index that pip is set to use.

`pip download` would also run a source archive's build script, which fails for the one that holds Kokkos.
"""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen


def index_url() -> str:
    """pip's help states the index in force, whether that is its own or the user's."""
    command = [sys.executable, "-m", "pip", "download", "--help"]
    text = "".join(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split())
    return re.findall(r"--index-url<url>.*?\(default:?(.*?)\)", text)[0].rstrip("/")


def download(project: str, file: str) -> bytes:
    with urlopen(f"{index_url()}/{project}/", timeout=180) as page:
        link = re.findall(rf'href="([^"]*{re.escape(file)})[#"]', page.read().decode())[0]
        with urlopen(urljoin(page.url, link), timeout=180) as archive:
            return bytes(archive.read())


if __name__ == "__main__":
    Path(sys.argv[3]).write_bytes(download(sys.argv[1], sys.argv[2]))
