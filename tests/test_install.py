import os
import shutil
import subprocess
import sys
from pathlib import Path

from samples import HEADLINE

ROOT = Path(__file__).parents[1]


def test_the_wheel_works_outside_the_checkout(alone, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "*venv")
    )
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "site", source],
        cwd=tmp_path,
        check=True,
    )
    shutil.rmtree(source)
    script = (
        "import sys, pincite, pincite_tui.app, pincite.common.paths as p; from pincite_tui.cli import main\n"
        "print(pincite.__file__, p.ASSETS, pincite_tui.app.PinciteApp(None).css_path[0].exists(), file=sys.stderr)\n"
        "main()"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-c", script, "analyze"]
    result = subprocess.run(
        command, input=HEADLINE, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment
    )
    assert (tmp_path / "site/pincite/py.typed").is_file()
    assert result.stdout.startswith("1. 42 U.S.C. § 1983"), result.stderr
    assert (result.stderr.count(str(tmp_path / "site")), "True" in result.stderr) == (2, True)
