"""Times the route by features beside a plain NumPy program, each on one thread.

Both price the sum of x[u] x[u+3] within 10% on real signals, from features up to degree 5. The
plain program finds only the upper end, and knows that f is even and the same at every position.

Usage: python features.py PATH_TO_CKNLAB
"""

import json
import os
import resource
import subprocess
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from scipy.special import eval_legendre, factorial, lpmv  # noqa: E402

LENGTH, DEGREE, SIGNALS, UNSEEN, BATCH, ERROR = 16, 5, 24_000, 4_000, 1_000, 0.1
LAYERS = ["patch=3,kernel=exp:0.6,pool=gauss:1", "patch=3,kernel=power:2,pool=gauss:2"]
DEGREES = np.repeat(np.arange(DEGREE + 1), 2 * np.arange(DEGREE + 1) + 1)


def pooled_channels(x: np.ndarray) -> np.ndarray:
    """Indexed by signal, channel and position."""
    z = np.stack([np.roll(x, -p, 1) for p in (-1, 0, 1)])
    size = np.linalg.norm(z, axis=0)
    height, angle = z[2] / size, np.arctan2(z[1], z[0])
    t, weights = np.polynomial.legendre.leggauss(64)

    channels = []
    for degree in range(DEGREE + 1):
        mu = weights @ (np.exp((t - 1) / 0.6**2) * eval_legendre(degree, t)) / 2
        for m in range(degree + 1):
            scale = mu * (2 * degree + 1) * factorial(degree - m) / factorial(degree + m)
            radial = np.sqrt(scale * (2 if m else 1)) * size * lpmv(m, degree, height)
            channels += [radial * wave(m * angle) for wave in (np.cos, np.sin)[: 2 if m else 1]]

    apart = np.abs(np.subtract.outer(np.arange(LENGTH), np.arange(LENGTH)))
    pool = np.exp(-(np.minimum(apart, LENGTH - apart) ** 2) / 2)
    return np.stack(channels, 1) @ (pool / pool[0].sum())


def columns(x: np.ndarray) -> np.ndarray:
    psi = pooled_channels(x)
    even = np.add.outer(DEGREES, DEGREES) % 2 == 0
    parts = []
    for distance, copies in enumerate([3, 4, 2]):
        products = psi @ np.roll(psi, -distance, 2).transpose(0, 2, 1)
        counts = np.triu(2 - np.eye(len(DEGREES))) if distance == 0 else np.ones(even.shape)
        kept = even & (counts > 0)
        parts.append(products[:, kept] * np.sqrt(copies * counts[kept] / LENGTH))
    return np.hstack(parts)


def target(x: np.ndarray) -> np.ndarray:
    return (x * np.roll(x, -3, 1)).sum(1)


def plain() -> float:
    rng = np.random.default_rng(1)
    gram, moments = 0, 0
    for _ in range(SIGNALS // BATCH):
        x = rng.standard_normal((BATCH, LENGTH))
        z = columns(x)
        gram, moments = gram + z.T @ z, moments + z.T @ target(x)

    values, vectors = np.linalg.eigh(gram)
    penalties = SIGNALS * np.logspace(0, -8, 65)
    fits = vectors @ ((vectors.T @ moments)[:, None] / np.add.outer(values, penalties))
    x = rng.standard_normal((UNSEEN, LENGTH))
    errors = np.linalg.norm(columns(x) @ fits - target(x)[:, None], axis=0)
    errors /= np.linalg.norm(target(x))
    return np.exp(np.interp(-np.log(ERROR), -np.log(errors), np.log((fits**2).sum(0))))


def main() -> None:
    words = [sys.argv[1], "norm", "--length", str(LENGTH), "--function", "x(u)*x(u+3)"]
    words += ["--alphabet", "real", "--within", str(ERROR), "--threads", "1", "--json"]
    words += [word for layer in LAYERS for word in ("--layer", layer)]
    answer = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = time.process_time()
    price = plain()
    theirs = time.process_time() - start

    low, high = (answer["within"][0][end] for end in ("low", "high"))
    print(f"Proposition 2 on real signals, to degree {answer['features']['degree']}")
    print(f"  cknlab  {ours:5.1f} s  {low:.0f} to {high:.0f}")
    print(f"  NumPy   {theirs:5.1f} s  {price:.0f}, in {theirs / ours:.2f} times the time")


if __name__ == "__main__":
    main()
