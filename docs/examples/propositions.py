"""Three statements of A. Bietti, On Approximation in Deep Convolutional Networks, as printed and as
repaired, and one identity. Each is written from its words alone."""

import math

import numpy as np
from hypothesis.strategies import integers

from cknlab import Architecture, Layer, operators, strategies
from cknlab.propositions import Check, Finding, assume, at_most, below, equal, search


def localized(repaired: bool) -> Finding:
    """Appendix A: the sum kernel holds each function of one patch, with the same norm."""

    def same_norm(n: int, size: int, kernel: str, f: str) -> Check:
        assume(size <= n)
        one_patch = Architecture(n, Layer(size, kernel, stride=n)).norm(f)
        assume(one_patch.in_rkhs)
        all_patches = Architecture(n, Layer(size, kernel)).norm(f)
        return (at_most if repaired else equal)(all_patches, one_patch)

    kernel, f = strategies.kernels(homogeneous=True), strategies.functions(reach=1)
    return search(same_norm, n=strategies.lengths(), size=integers(1, 3), kernel=kernel, f=f)


def loewner(repaired: bool) -> Finding:
    """Section 3.2: a polynomial last layer is below an exponential one. The repair is a factor."""
    rate = 1 / 0.6**2

    def is_below(first: Architecture, degree: int, x: np.ndarray) -> Check:
        def gram(kernel: str) -> np.ndarray:
            return Architecture(first.length, [*first.layers, Layer(1, kernel)]).gram(x)

        factor = math.exp(-rate) * rate**degree / math.factorial(degree) if repaired else 1
        return below(factor * gram(f"poly:{degree}"), gram("exp:0.6"))

    first, x = strategies.architectures(depth=1), strategies.signals(letters=[1, -1])
    return search(is_below, first=first, degree=integers(2, 4), x=x)


def pseudoinverse(repaired: bool) -> Finding:
    """After Proposition 2: its penalty holds with pseudo-inverses. With a second patch of one
    position, f has a single decomposition, so there is no minimum to take."""

    def is_the_norm(n: int, h: str, x: np.ndarray) -> Check:
        A = operators.pool(n, h)
        E = operators.interaction(A, 0, 0)
        undo = E.pinv() if repaired else operators.diag(n).T @ operators.tensor(A, A).pinv().T
        arch = Architecture(n, [Layer(pool=h), Layer(kernel="power:2")])
        G = E @ x[0]
        return equal(arch.norm(weights=G.reshape(n, n)), np.sum((undo @ G) ** 2))

    h, x = strategies.filters(symmetric=True), strategies.signals(count=1)
    return search(is_the_norm, n=strategies.lengths(), h=h, x=x)


def interaction_gram() -> Finding:
    """E_pq^T E_pq is the square of A A^T, entry by entry."""

    def identity(n: int, layer: Layer, p: int, q: int) -> Check:
        A = operators.pool(n, layer.pool, layer.stride)
        E = operators.interaction(A, p, q)
        return equal((E.T @ E).toarray(), (A @ A.T).toarray() ** 2)

    n, shifts = strategies.lengths(), integers(-3, 3)
    return search(identity, n=n, layer=strategies.layers(n), p=shifts, q=shifts)


if __name__ == "__main__":
    for example in localized, loewner, pseudoinverse:
        print(example(repaired=False), example(repaired=True), sep="\n\n", end="\n\n")
    print(interaction_gram())
