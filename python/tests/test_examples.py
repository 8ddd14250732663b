"""The manual's Python, the notebook and the example on Dask run."""

import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cknlab

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOK = ROOT / "python" / "notebooks" / "tour.ipynb"
EXAMPLES = ROOT / "docs" / "examples"


def test_the_manual(capsys: pytest.CaptureFixture[str]) -> None:
    """Its blocks share their names, and a `text` block after one is all of its output."""
    page = "".join((ROOT / "docs" / name).read_text() for name in ("python.md", "real-signals.md"))
    blocks = re.findall(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", page, re.S)
    assert len(blocks) > 4

    names: dict[str, object] = {}
    for code, shown in blocks:
        exec(code, names)
        assert capsys.readouterr().out == shown


def test_the_notebook_is_saved_without_outputs() -> None:
    cells = [c for c in json.loads(NOTEBOOK.read_text())["cells"] if c["cell_type"] == "code"]
    assert cells and all(not c["outputs"] and c["execution_count"] is None for c in cells)


@pytest.mark.slow
def test_the_notebook_runs_and_shows_its_figures() -> None:
    import nbclient
    import nbformat

    notebook = nbformat.read(NOTEBOOK, as_version=4)
    in_its_folder = {"metadata": {"path": NOTEBOOK.parent}}
    nbclient.NotebookClient(notebook, timeout=120, resources=in_its_folder).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert not [output for output in outputs if output.get("name") == "stderr"]


@pytest.mark.slow
def test_dask_gives_what_one_process_does(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("cluster")
    arch = cknlab.Architecture.default(16)
    x = np.random.default_rng(1).normal(size=(50, 16))

    with example.local_cluster() as cluster, example.Client(cluster) as client:
        assert_allclose(example.gram_in_blocks(client, arch, x, 16), arch.gram(x), rtol=1e-13)
        norms = example.sweep(client, [0.5, 2])
        line = [sys.executable, EXAMPLES / "cluster.py", cluster.scheduler_address]
        printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout

    for sigma, norm in norms.items():
        assert norm.to_dict() == example.norm_at(sigma).to_dict()
        assert f"sigma {sigma}: squared norm {norm.norm_squared:.6g}\n" in printed
    assert "Gram matrix of shape (500, 500)" in printed
