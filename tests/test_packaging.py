import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WITHOUT_EXTRA = "import sys; sys.modules['torch'] = None; from nspdsl.cli import main; main()"


def python(*arguments, cwd=ROOT):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheel")
    for name in "nspdsl", "grammar", "neural":
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    built = python("-c", "from setuptools import build_meta; build_meta.build_wheel('dist')", cwd=source)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next((source / "dist").iterdir())) as wheel:
        wheel.extractall(target)
    return target


def test_the_wheel_holds_every_file_of_the_three_folders(unpacked_wheel):
    for folder, installed in ("nspdsl", "nspdsl"), ("grammar", "nspdsl/grammar"), ("neural", "nspdsl/neural"):
        for path in (ROOT / folder).rglob("*.*"):
            if "__pycache__" not in path.parts:
                assert (unpacked_wheel / installed / path.relative_to(ROOT / folder)).exists()
    assert not (unpacked_wheel / "grammar").exists()


def test_the_wheel_runs_away_from_the_checkout(unpacked_wheel):
    script = "import nspdsl, nspdsl.grammar as g; print(nspdsl.run('add(1,2)'), g.__file__)"
    value, path = python("-c", script, cwd=unpacked_wheel).stdout.split(maxsplit=1)
    assert value == "3"
    assert Path(path.strip()).is_relative_to(unpacked_wheel)


def test_the_checkout_finds_its_mapped_folders_with_no_install():
    # Without `site`, the libraries are there but the editable install's finder is not.
    script = (
        f"import sys; sys.path.append({sysconfig.get_path('purelib')!r}); import importlib.util as u, nspdsl;"
    )
    script += "print(u.find_spec('nspdsl.neural').origin)"
    assert python("-S", "-c", script).stdout.strip() == str(ROOT / "neural" / "__init__.py")


def test_the_core_never_imports_torch():
    script = """
import importlib, pathlib, sys
for path in pathlib.Path("nspdsl").rglob("*.py"):
    if path.stem != "__main__":
        importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
print("nspdsl.decoding.masks" in sys.modules, {"torch", "transformers", "numpy"} & set(sys.modules))
"""
    assert python("-c", script).stdout.strip() == "True set()"


def test_without_the_extra_a_neural_command_prints_the_install_command():
    result = python("-c", WITHOUT_EXTRA, "verify", "--premise", "1", "--hypothesis", "1")
    assert result.returncode == 2
    assert 'pip install ".[neural]"' in result.stderr
