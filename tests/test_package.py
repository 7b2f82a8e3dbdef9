import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_the_demo_without_setuptools(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "textmine-workspace")
    shutil.copytree(ROOT, "source", ignore=unwanted)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "source"], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(Path("source/dist").glob("*.whl"))) as wheel:
        wheel.extractall("site")
        names = wheel.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"textmine"}
    assert not [name for name in names if name.endswith(".pyc")]
    program = (
        "import sys; sys.modules.update(setuptools=None, pkg_resources=None);"
        "import textmine.plugins, textmine.terminal.cli as cli; print(textmine.plugins.__file__);"
        "sys.exit(cli.run(['demo', '--lang', 'ru', '-w', 'demo']))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert out.startswith(str(tmp_path / "site"))
    assert "≠ опера" in out


def test_everything_works_with_a_read_only_install_home_and_cache(base, tmp_path):
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "textmine", "locked/textmine", ignore=unwanted)
    shutil.copytree(ROOT / "plugins", "locked/textmine/plugins", ignore=unwanted)
    locked = tmp_path / "locked"
    (locked / "cache").mkdir()
    vectors = base.host.language("ru").base.fetch()
    (locked / "cache" / vectors.name).symlink_to(vectors)
    for path in (locked, *locked.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o555)
    Path("temporary").mkdir()
    program = (
        "import os, sys, textmine; assert not os.access(textmine.__path__[0], os.W_OK);"
        "import textmine.plugins.vectors.word2vec.kernel;"
        "import textmine.terminal.cli as cli;"
        "bot = textmine.Bot(textmine.build(sys.argv[1], workspace='ws', workers=1));"
        "print(bot.reply('что похоже на кошку?').result.terms);"
        "sys.exit(cli.run(['map', 'кошка', 'собака', 'дом', '--out', 'map.svg', '-w', 'ws']))"
    )
    # Without its capabilities, root too is bound by permissions.
    bound = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
    run = subprocess.run(
        [*bound, sys.executable, "-c", program, next((ROOT / "corpora/ru").glob("*.jsonl"))],
        env={
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(locked),
            "HOME": str(locked),
            "TEXTMINE_CACHE": str(locked / "cache"),
            "TMPDIR": str(tmp_path / "temporary"),
        },
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "собака" in run.stdout.splitlines()[0]
    assert Path("map.svg").exists()
    assert not list(Path("temporary").glob("*/ru-vectors-*"))


def test_intel_macs_get_a_numba_that_has_a_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    wanted = [Requirement(line) for line in (*project["dependencies"], *pins) if line[0] != "#"]
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    numba = [r for r in wanted if r.name == "numba" and (not r.marker or r.marker.evaluate(mac))]
    versions = ["0.62.1", "0.63.0"]
    assert [v for v in versions if all(v in r.specifier for r in numba)] == ["0.62.1"]
