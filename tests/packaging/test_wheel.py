"""What the built wheel holds, and what it says that it needs."""

import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path, PurePosixPath

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("amygdala_core", "amygdala_tui")
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, so that a file missing from either shows."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT]
    subprocess.run(command, check=True, timeout=120)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_has_every_file_of_the_packages(wheel):
    """Also one that .gitignore matches by accident, which the build would leave out."""
    found = (path.relative_to(CHECKOUT) for package in PACKAGES for path in (CHECKOUT / package).rglob("*"))
    kept = (path for path in found if not any(part.startswith((".", "__pycache__")) for part in path.parts))
    wanted = {path.as_posix() for path in kept if (CHECKOUT / path).is_file()}
    assert "amygdala_core/agents/pi/bridge.js" in wanted and wanted - set(wheel.namelist()) == set()


def test_the_wheel_has_nothing_else(wheel):
    def belongs(path):
        known = path.suffix in (".py", ".toml", ".sql", ".js", ".tcss", ".typed")
        return path.parts[0] in PACKAGES and known and not path.name.startswith((".", "test_", "conftest"))

    assert [name for name in wheel.namelist() if ".dist-info/" not in name and not belongs(PurePosixPath(name))] == []


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_what_is_imported_is_what_is_declared(wheel):
    modules = {module for name in wheel.namelist() if name.endswith(".py") for module in imports(wheel.read(name))}
    owners = metadata.packages_distributions()
    foreign = modules - sys.stdlib_module_names - set(PACKAGES)
    used = {canonicalize_name(owners.get(module, [module])[0]) for module in foreign}
    needs = PROJECT["dependencies"] + EXTRAS["local"] + EXTRAS["team"]
    declared = {canonicalize_name(Requirement(text).name) for text in needs}
    assert used | {"shfmt-py"} == declared  # shfmt is run, not imported


def test_every_requirement_has_a_pin_that_meets_it_and_no_address():
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    for requirement in map(Requirement, PROJECT["dependencies"] + EXTRAS["local"] + EXTRAS["examples"] + EXTRAS["dev"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
