"""Finding a spaCy pipeline, and fetching it from its makers if it is not here."""

import importlib.util
import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textmine.errors import ModelError
from textmine.output.progress import announce, progress
from textmine.toolkit.models.cache import cache_folder, cache_folders, evict, installing


@dataclass(frozen=True)
class SpacyPackage:
    """A released spaCy pipeline."""

    package: str
    version: str
    megabytes: int | None
    purpose: str

    @property
    def name(self) -> str:
        return f"{self.package}-{self.version}"

    @property
    def about(self) -> str:
        return f"{self.purpose}; a {self.megabytes} MB download" if self.megabytes else self.purpose

    def find(self) -> Path | None:
        """In the folder that TEXTMINE_MODELS names, an installed package, or the cache."""
        named = os.environ.get("TEXTMINE_MODELS")
        installed = importlib.util.find_spec(self.package)
        folders = [Path(named).expanduser()] if named else []
        folders += map(Path, installed.submodule_search_locations or ()) if installed else ()
        for folder in (*folders, *cache_folders()):
            for path in (folder / self.name, folder / self.package / self.name):
                if os.path.isfile(path / "config.cfg"):
                    return path
        return None

    def fetch(self) -> Path:
        if found := self.find():
            return found
        with installing(self.name):
            return self.find() or self._install()

    def remove(self) -> bool:
        return evict(cache_folder() / self.name)

    def _install(self) -> Path:
        import http.client
        import zipfile
        import zlib

        from spacy.about import __download_url__

        url = f"{__download_url__}/{self.name}/{self.name}-py3-none-any.whl"
        condas = filter(None, map(shutil.which, ("micromamba", "mamba", "conda")))
        ways = {f"conda-forge with {Path(c).stem}": partial(self._from_conda, c) for c in condas}
        ways[url] = partial(self._from_release, url)
        size = f" ({self.megabytes} MB)" if self.megabytes else ""
        staging = cache_folder() / f"{self.name}.partial"
        failures = []
        for origin, fetch in ways.items():
            announce(f"fetching {self.name}{size} from {origin}, once: {self.purpose}")
            shutil.rmtree(staging, ignore_errors=True)
            try:
                staging.mkdir()
                fetch(staging)
                unpacked = next(staging.glob(f"**/{self.name}/config.cfg"), None)
                if unpacked is None:
                    raise OSError("the package holds no such pipeline")
                return unpacked.parent.rename(cache_folder() / self.name)
            except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error) as error:
                failures.append(f"from {origin}: {error}")
            finally:
                shutil.rmtree(staging, ignore_errors=True)
        raise ModelError(
            f"cannot fetch {self.name} {'; nor '.join(failures)}",
            f"download {url} and unzip it into {cache_folder()}",
        )

    def _from_conda(self, conda: str, folder: Path) -> None:
        """Only unpacked: conda will not install the package where there is no Python."""
        import subprocess

        call = [conda, "create", "-y", "-p", str(folder / "env"), "-c", "conda-forge"]
        call += ["--override-channels", "--no-deps", "--download-only"]
        with progress(f"fetching {self.name}"):
            done = subprocess.run(
                [*call, f"spacy-model-{self.package}={self.version}"],
                env=_conda_environment(folder),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
        if done.returncode:
            lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
            raise OSError(lines[-1].strip())

    def _from_release(self, url: str, folder: Path) -> None:
        import urllib.request
        import zipfile

        wheel = folder / "package.whl"
        with urllib.request.urlopen(url, timeout=30) as response, wheel.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0)) or None
            with progress(f"fetching {self.name}", size) as advance:
                while chunk := response.read(1 << 18):
                    advance(file.write(chunk))
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)


def _conda_environment(folder: Path) -> dict[str, str]:
    """conda writes into its own install, the cache and the home folder, which may be read-only."""
    folder, home = folder.absolute(), os.path.expanduser("~")
    own = {"CONDA_PKGS_DIRS": str(folder / "packages"), "XDG_CACHE_HOME": str(folder / "cache")}
    if not os.access(home, os.W_OK):
        own["HOME"] = str(folder)
        if os.path.isfile(settings := os.path.join(home, ".condarc")):
            shutil.copyfile(settings, folder / ".condarc")
    return {**os.environ, **own}
