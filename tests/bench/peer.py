"""Times `cknlab gram` beside neural-tangents, where that is installed, on the same signals.

Usage: python peer.py PATH_TO_CKNLAB
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

LENGTH, SIGNALS, SIGMA = 128, 1024, 0.6


def best_time(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def ours(command, kernel, x, y):
    """The whole command: start-up, reading and writing included."""
    layer = ["--layer", f"patch=3,kernel={kernel},pool=box:5,stride=2"]
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder) / name) for name in ("x.npy", "y.npy", "k.npy")]
        np.save(paths[0], x)
        np.save(paths[1], y)
        words = [command, "gram", *paths[:2], *layer, *layer, "-o", paths[2]]
        seconds, _ = best_time(lambda: subprocess.run(words, check=True), 3)
        return seconds / (len(x) * len(y)), np.load(paths[2])


def theirs(jax, stax, kernel, x, y):
    """The best of three block sizes, after compilation."""

    def layer():
        activation = stax.Relu() if kernel == "relu" else stax.ExpNormalized(SIGMA**-2, -1)
        return [
            stax.Conv(1, (3,), padding="CIRCULAR", b_std=None),
            activation,
            stax.AvgPool((5,), (2,), padding="CIRCULAR"),
        ]

    kernel_fn = stax.serial(*layer(), *layer(), stax.Flatten())[2]
    compiled = jax.jit(lambda a, b: kernel_fn(a, b, "nngp"))
    results = []
    for block in (8, 16, 32):
        seconds, gram = best_time(lambda: np.asarray(compiled(x[:block], y[:block])), 8)
        results.append((seconds / block**2, block, gram))
    return min(results, key=lambda result: result[0])


def main():
    try:
        import jax

        jax.config.update("jax_enable_x64", True)
        from neural_tangents import stax
    except ImportError as error:
        print(f"neural-tangents is not installed ({error}), so there is no peer to time.")
        return
    x, y = np.random.default_rng(1).normal(size=(2, SIGNALS, LENGTH, 1))
    for kernel in (f"exp:{SIGMA}", "relu"):
        peer, block, expected = theirs(jax, stax, kernel, x, y)
        # Its pooling windows start three samples further on, and its kernel has another scale.
        own, gram = ours(sys.argv[1], kernel, np.roll(x, -3, 1), np.roll(y, -3, 1))
        ratio = gram[:block, :block] / expected
        print(
            f"{kernel}: {1e6 * own:.2f} us an entry, {peer / own:.0f} x neural-tangents "
            f"({1e6 * peer:.0f} us in blocks of {block}); they agree up to a factor to "
            f"{np.ptp(ratio) / ratio.mean():.0e}"
        )


if __name__ == "__main__":
    main()
