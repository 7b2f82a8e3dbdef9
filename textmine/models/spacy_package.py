"""Finding a spaCy pipeline, and fetching it from its makers if it is not here."""

import importlib.util
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from textmine.errors import ModelError
from textmine.models.cache import cache_folder, evict, installing
from textmine.output.progress import announce, progress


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
        for folder in (*folders, cache_folder()):
            for path in (folder / self.name, folder / self.package / self.name):
                if (path / "config.cfg").is_file():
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
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        origin = "conda-forge" if conda else url
        size = f" ({self.megabytes} MB)" if self.megabytes else ""
        announce(f"fetching {self.name}{size} from {origin}, once: {self.purpose}")
        staging = cache_folder() / f"{self.name}.partial"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            if conda:
                self._from_conda(conda, staging)
            else:
                self._from_release(url, staging)
            unpacked = next(staging.glob(f"**/{self.name}/config.cfg"), None)
            if unpacked is None:
                raise OSError("the package holds no such pipeline")
            return unpacked.parent.rename(cache_folder() / self.name)
        except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error) as error:
            raise ModelError(
                f"cannot fetch {self.name} from {origin}: {error}",
                f"download {url} and unzip it into {cache_folder()}",
            ) from error
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _from_conda(self, conda: str, prefix: Path) -> None:
        import subprocess

        call = [conda, "create", "-y", "-p", str(prefix), "-c", "conda-forge"]
        call += ["--override-channels", "--no-deps", f"spacy-model-{self.package}={self.version}"]
        with progress(f"fetching {self.name}"):
            done = subprocess.run(
                call, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
            )
        if done.returncode:
            lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
            raise OSError(lines[-1].strip())

    def _from_release(self, url: str, folder: Path) -> None:
        import urllib.request
        import zipfile

        folder.mkdir()
        wheel = folder / "package.whl"
        with urllib.request.urlopen(url, timeout=30) as response, wheel.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0)) or None
            with progress(f"fetching {self.name}", size) as advance:
                while chunk := response.read(1 << 18):
                    advance(file.write(chunk))
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)
