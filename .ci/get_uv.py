"""Install uv in the given folder, with nothing but the standard library."""

import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from urllib.parse import urljoin
from urllib.request import urlopen, urlretrieve


def find_pip(scratch):
    if find_spec("pip"):
        return ["-m", "pip"]
    # Debian's Python comes without pip or ensurepip. pip runs straight from its wheel.
    with urlopen("https://pypi.org/pypi/pip/json", timeout=30) as reply:
        files = json.load(reply)["urls"]
    wheel = next(file["url"] for file in files if file["filename"].endswith(".whl"))
    urlretrieve(urljoin(reply.url, wheel), f"{scratch}/pip.whl")
    return [f"{scratch}/pip.whl/pip"]


with tempfile.TemporaryDirectory() as scratch:
    install = ["install", "--quiet", "--disable-pip-version-check", "--target", sys.argv[1], "uv"]
    sys.exit(subprocess.call([sys.executable, *find_pip(scratch), *install]))
