"""The operators, against their definitions in NumPy."""

import gc
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import LinearOperator, aslinearoperator, lsqr

from cknlab import operators as op

N = 6
Z = np.sin(np.arange(2.0 * N)).reshape(2, N)


def shift(by: int) -> np.ndarray:
    return np.roll(np.eye(N), by, axis=0)


def diag(n: int) -> np.ndarray:
    return np.eye(n * n)[:, :: n + 1]


def root_of_inverse(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors / np.sqrt(values) @ vectors.T


A = op.pool(N, "taps:1:2:4")
DENSE = A.toarray()
DEFINITIONS = {
    "shift": (op.shift(N, 2), shift(2)),
    "patch": (op.patch(N, [0, 2]), np.stack([shift(0), shift(-2)], axis=1).reshape(-1, N)),
    "pool": (op.pool(N, "box:3", 2), (shift(-1) + shift(0) + shift(1))[::2] / 3),
    "global": (op.pool(N, "global"), np.full((1, N), 1 / N)),
    "diag": (op.diag(N), diag(N)),
    "diag2": (op.diag2(2), np.kron(diag(2), diag(2))),
    "interaction": (op.interaction(A, 2, 0), np.kron(shift(2) @ DENSE, DENSE).T @ diag(N)),
    "deform": (op.deform(N, "0.25"), 0.75 * shift(0) + 0.25 * shift(1)),
    "rounded": (op.deform(N, np.full(N, 0.75), rounded=True), shift(1)),
    "warp": (op.warp(Z), root_of_inverse(np.eye(N) + Z.T @ Z)),
    "product": (op.matrix(Z) @ A.T, Z @ DENSE.T),
    "sum": (A + op.shift(N) - A.H, DENSE + shift(1) - DENSE.T),
    "multiples": (2 * A * np.float64(3) / 4, 1.5 * DENSE),
    "powers": (A**3 / 343 + A**0, np.linalg.matrix_power(DENSE / 7, 3) + np.eye(N)),
    "negative": ((-A).pinv(), -np.linalg.inv(DENSE)),
    "zero": ((0 * A).pinv(), 0 * DENSE),
    "taps": (op.pool(N, np.array([0.25, 0.5, 0.25])), (shift(-1) + 2 * shift(0) + shift(1)) / 4),
    "tensor": (op.tensor(op.matrix(Z), A), np.kron(Z, DENSE)),
    "pinv": ((op.matrix(Z) @ A).pinv(), np.linalg.pinv(Z @ DENSE)),
}


@pytest.mark.parametrize("name", DEFINITIONS)
def test_an_operator_is_its_matrix(name: str, rng: np.random.Generator) -> None:
    operator, matrix = DEFINITIONS[name]
    operator = pickle.loads(pickle.dumps(operator))
    gc.collect()
    assert isinstance(operator, LinearOperator) and operator.shape == matrix.shape
    assert_allclose(operator.toarray(), matrix, atol=1e-14)

    x = rng.normal(size=(3, matrix.shape[1])).T
    y = rng.normal(size=len(matrix)) + 1j * rng.normal(size=len(matrix))
    assert_allclose(operator @ x, matrix @ x, atol=1e-13)
    assert_allclose(operator.rmatvec(y), matrix.T @ y, atol=1e-13)


def test_a_batch_of_matrices(rng: np.random.Generator) -> None:
    """Before version 1.18, SciPy passes no batch on."""
    has_batches = tuple(map(int, scipy.__version__.split(".")[:2])) >= (1, 18)
    for operator, shape in (op.pool(4, "global").T, (3, 1, 2)), (op.matrix(Z), (2, 3, N, 5)):
        x = rng.normal(size=shape)
        product = operator @ x if has_batches else operator._matmat(x)
        assert product.shape == (operator.toarray() @ x).shape
        assert_allclose(product, operator.toarray() @ x, atol=1e-14)


def test_nested_interaction_is_the_commands(command: Callable[..., dict]) -> None:
    filters = ["taps:1:2", "box:2", "taps:1:3"]
    nested = op.nested_interaction([op.pool(3, text) for text in filters], [1, 0, 2, 0, 1, 1])
    layers = [f"pool={text}" for text in filters]
    printed = command("operator", "E", length=3, layer=layers, alpha="1,0,2,0,1,1")
    assert_array_equal(nested.toarray(), printed["matrix"])


def test_scipy_solves_with_them_and_mixes_them_with_its_own() -> None:
    e = op.interaction(A, 1, 0)
    x = np.arange(N)
    assert_allclose(lsqr(e, e @ x, atol=1e-14, btol=1e-14)[0], x, atol=1e-10)

    mixed = 2 * A @ aslinearoperator(Z.T) - aslinearoperator(Z.T)
    assert_allclose(mixed @ np.eye(2), 2 * DENSE @ Z.T - Z.T)


def test_threads_share_an_operator(rng: np.random.Generator) -> None:
    inverse = op.pool(512, "gauss:1").pinv()
    columns = rng.normal(size=(64, 512))
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(inverse.matvec, columns))
    assert_array_equal(shared, [inverse @ column for column in columns])


REFUSALS = {
    "stride": lambda: op.pool(N, "box:2", 4),
    "length": lambda: op.shift(0),
    "make it with pool": lambda: op.interaction("box:2", 1, 0),
    "order": lambda: op.interaction(A),
    "six indices": lambda: op.nested_interaction([A, A, A], [0, 1]),
    "two axes": lambda: op.matrix([1, 2]),
    "must be square": lambda: op.matrix(Z) ** 2,
    "the power is -1": lambda: A**-1,
    "NaN": lambda: A @ np.full(N, np.nan),
    "cannot be composed": lambda: A @ op.shift(5),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_is_a_value_error(words: str) -> None:
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()
