"""A sweep, and a Gram matrix in blocks, on Dask: python cluster.py [SCHEDULER]

Without a scheduler's address it starts two workers on this machine. Each worker needs cknlab.
"""

import itertools
import sys

import numpy as np
from distributed import Client, LocalCluster, as_completed
from numpy.typing import NDArray

import cknlab


def norm_at(sigma: float) -> cknlab.results.Norm:
    arch = cknlab.Architecture(32, [cknlab.Layer(patch=3, kernel="exp", pool=f"gauss:{sigma}")])
    return arch.norm(cknlab.Local([0, 2], lambda a, b: np.tanh(a * b), weights="cos(2*pi*u/n)"))


def sweep(client: Client, sigmas: list[float]) -> dict[float, cknlab.results.Norm]:
    return dict(zip(sigmas, client.gather(client.map(norm_at, sigmas)), strict=True))


def gram_in_blocks(
    client: Client, arch: cknlab.Architecture, x: NDArray[np.float64], block: int
) -> NDArray[np.float64]:
    """Each block of signals is sent once. The blocks under the diagonal are mirror images."""
    rows = [slice(start, start + block) for start in range(0, len(x), block)]
    parts = client.scatter([x[part] for part in rows], hash=False)
    places = {
        client.submit(arch.gram, parts[i], None if i == j else parts[j]): (rows[i], rows[j])
        for i, j in itertools.combinations_with_replacement(range(len(rows)), 2)
    }

    gram = np.empty((len(x), len(x)))
    for future, values in as_completed(list(places), with_results=True):
        first, second = places.pop(future)
        gram[first, second] = values
        gram[second, first] = values.T
    return gram


def local_cluster() -> LocalCluster:
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def main(client: Client) -> None:
    for sigma, norm in sweep(client, [0.5, 1, 2, 4]).items():
        print(f"sigma {sigma}: squared norm {norm.norm_squared:.6g}")

    x = np.random.default_rng(1).normal(size=(500, 32))
    gram = gram_in_blocks(client, cknlab.Architecture.default(32), x, block=128)
    print(f"Gram matrix of shape {gram.shape}, with trace {gram.trace():.6g}")


if __name__ == "__main__":
    with Client(sys.argv[1] if len(sys.argv) > 1 else local_cluster()) as connected:
        main(connected)
