"""Where the servers' programs come from: this machine, or else conda-forge."""

import asyncio
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from fplchat.local.home import IS_ROOT
from fplchat.local.locks import lock

# Packagers keep Postgres's server programs off PATH.
PACKAGED_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)


@dataclass(frozen=True)
class Package:
    name: str
    programs: tuple[str, ...]
    """The server first, then what must stand beside it."""
    majors: range
    download_major: int
    url_setting: str
    """The setting that makes the package needless, if there is one."""


def programs_folder(package: Package, run_as: dict[str, Any]) -> Path:
    for folder in _search_path():
        complete = all(os.access(folder / name, os.X_OK) for name in package.programs)
        if complete and major_version(folder / package.programs[0], run_as) in package.majors:
            return folder
    prefix = _downloads() / f"{package.name}-{package.download_major}"
    _download(package, prefix)
    return prefix / "bin"


def _search_path() -> Iterator[Path]:
    chosen = os.environ.get("FPLCHAT_SERVER_PATH")
    folders = (chosen or os.environ.get("PATH", os.defpath)).split(os.pathsep)
    yield from (Path(folder) for folder in folders if Path(folder).is_absolute())
    if not chosen:
        for pattern in PACKAGED_FOLDERS:
            yield from sorted(Path("/").glob(pattern), reverse=True)


def major_version(server: Path, run_as: dict[str, Any]) -> int | None:
    try:
        said = subprocess.run([server, "--version"], capture_output=True, text=True, **run_as)
    except OSError:
        return None
    version = re.search(r"(\d+)\.\d", said.stdout)
    return int(version[1]) if version else None


def _downloads() -> Path:
    # Root's Postgres runs as another account, which cannot enter root's home.
    cache = "/var/cache" if IS_ROOT else os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache) / "fplchat"


def _download(package: Package, prefix: Path) -> None:
    finished = prefix / ".finished"
    if finished.exists():
        return
    umask = os.umask(0o022)
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with lock(prefix.parent / "download.lock"):
            if not finished.exists():
                print(f"Downloading {package.name} from conda-forge, once…", file=sys.stderr)
                asyncio.run(_install(f"{package.name} {package.download_major}.*", prefix))
                finished.touch()
    except Exception as error:  # rattler's errors share no base class.
        instead = f", or set {package.url_setting}" if package.url_setting else ""
        raise CommandError(
            f"Could not download {package.name} {package.download_major} to {prefix}: {error}\n"
            f"Install it with your package manager{instead}."
        ) from error
    finally:
        os.umask(umask)


async def _install(spec: str, prefix: Path) -> None:
    import rattler  # Large, and only a first start needs it.

    cache = prefix.parent / "packages"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache, show_progress=sys.stderr.isatty())
