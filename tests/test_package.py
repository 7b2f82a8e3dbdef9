import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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
