"""scripts/install with the real pip, on a stand-in project and stand-in packages that an index on loopback serves."""

import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pip
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It is a shell script.")

SCRIPT = Path(__file__).parents[2] / "scripts" / "install"
BUILD = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import zipfile

def wheel(folder, name, files):
    info, file = f"{name}-1.0.dist-info", f"{name}-1.0-py3-none-any.whl"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1.0\\n"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{info}/RECORD"] = "".join(f"{each},,\\n" for each in files)
    with zipfile.ZipFile(f"{folder}/{file}", "w") as archive:
        for each, text in files.items():
            archive.writestr(each, text)
    return file

def build_wheel(folder, *_, **__):
    return wheel(folder, "llama_cpp_python", {"llama_cpp.py": "origin = 'compiled'"})

def build_editable(folder, *_, **__):
    return wheel(folder, "project", {})
"""
STARTS, DOES_NOT_START = "origin = 'prebuilt'; llama_backend_init = int", "raise OSError('another C library')"


@pytest.fixture
def index(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def made(folder):
    folder.mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("module", "variables", "origin"),
    [
        (STARTS, {}, "prebuilt"),
        (None, {}, "compiled"),
        (DOES_NOT_START, {}, "compiled"),
        (STARTS, {"CMAKE_ARGS": "-DGGML_BLAS=on"}, "compiled"),
    ],
)
def test_it_takes_a_wheel_that_suits_and_otherwise_compiles(tmp_path, index, module, variables, origin):
    project = made(tmp_path / "project")
    (project / "pyproject.toml").write_text(f"{BUILD}# llama-cpp-python==1.0\n")
    (project / "backend.py").write_text(BACKEND)
    with tarfile.open(made(tmp_path / "simple/llama-cpp-python") / "llama_cpp_python-1.0.tar.gz", "w:gz") as source:
        source.add(project, "llama_cpp_python-1.0")
    for flavour in ("cpu", "metal") if module else ():
        folder = made(tmp_path / "whl" / flavour / "llama-cpp-python")
        runpy.run_path(project / "backend.py")["wheel"](folder, "llama_cpp_python", {"llama_cpp.py": module})
    shutil.copy(SCRIPT, made(project / "scripts"))
    for name in "assistant", "tools":
        made(project / name)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project / ".venv"], check=True)
    shutil.copytree(Path(pip.__file__).parent, next(project.glob(".venv/lib/*/site-packages")) / "pip")
    (made(tmp_path / "bin") / "nvidia-smi").symlink_to(shutil.which("false"))

    environment = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}", "HOME": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}
    environment |= {"PIP_INDEX_URL": f"{index}/simple", "ASSISTANT_WHEELS": f"{index}/whl", **variables}
    done = subprocess.run([project / "scripts/install"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert ("Compiling" in done.stderr) == (origin == "compiled")
    code = "import llama_cpp; print(llama_cpp.origin)"
    assert subprocess.check_output([project / ".venv/bin/python", "-c", code], text=True).strip() == origin
