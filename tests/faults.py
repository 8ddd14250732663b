"""Plants faults in a copy of the library, one at a time. `cknlab verify` must exit 1 for each."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FAULTS = [
    ("the shift's sign", "operator/gather.c", "-ckn_wrap(by, n)", "ckn_wrap(by, n)"),
    (
        "patches mirrored",
        "operator/gather.c",
        "+ patch.offsets[i % patch.size]",
        "- patch.offsets[i % patch.size]",
    ),
    ("pooling off by one", "operator/pool.c", "stride * u - h.first", "stride * u + 1 - h.first"),
    (
        "the stride off by one",
        "operator/pool.c",
        "stride * u - h.first",
        "(stride + 1) * u - h.first",
    ),
    ("no 1/n in the inverse FFT", "operator/pool.c", "CKN_BACKWARD, 1.0 / n", "CKN_BACKWARD, 1.0"),
    ("no transpose in A's inverse", "operator/pool.c", "* h[k].phase", "* conj(h[k].phase)"),
    (
        "a missing transpose in E_alpha",
        "operator/interaction.c",
        "ckn_op_transpose(ctx, pools[2])",
        "pools[2]",
    ),
    (
        "alpha's indices mixed up",
        "operator/interaction.c",
        "{alpha[0], alpha[3]}",
        "{alpha[0], alpha[0]}",
    ),
    (
        "the Gaussian's symbol too wide",
        "operator/symbol.c",
        "-2 * pow(M_PI * sigma",
        "-1 * pow(M_PI * sigma",
    ),
    (
        "no symmetrisation",
        "routes/weights/target.c",
        "w->weights.data[indices[i]] / unit",
        "w->weights.data[indices[0]] / unit",
    ),
    (
        "no root of b_j in the features",
        "kernel/features.c",
        "sqrt(ckn_kappa_coefficient(kernel, j))",
        "ckn_kappa_coefficient(kernel, j)",
    ),
    ("a sign in the recursion", "kernel/plain.c", "ckn_wrap(v + p, n)", "ckn_wrap(v - p, n)"),
    (
        "the band one too narrow",
        "kernel/band/plan.c",
        "row.computed = whole ? n : count",
        "row.computed = whole ? n - 1 : count",
    ),
    ("W without its square root", "warp/explicit.c", "2)) / 2)", "2)))"),
    ("no transpose in the commutator", "warp/explicit.c", "ckn_op_transpose(ctx, move)", "move"),
    ("Gamma without its sum", "warp/explicit.c", "a * b * (a + b)", "a * b * 2 * a"),
    ("norms that never answer", "solve/value.c", "error < NO_DIGIT", "error < 0"),
    ("the warping term added", "warp/kernel.c", "k, -1, correction", "k, 1, correction"),
    ("the weight without its root", "warp/kernel.c", "sqrt(weight)", "weight"),
    ("the deformation's sign", "warp/deform.c", "u - (long)whole", "u + (long)whole"),
    ("P not normalised in Lemma 1", "warp/stability.c", "1 / sqrt(layer.patch.size)", "1"),
    ("the CNN bound without p", "warp/cnn.c", "below.cols * sum", "sum"),
    ("[PA, L] times 0", "warp/stability.c", "size * scale *", "0 * scale *"),
    ("[PA, L] times 2", "warp/stability.c", "size * scale *", "2 * size * scale *"),
    ("[W, L] times 100", "warp/stability.c", "size * ckn_warp_", "100 * size * ckn_warp_"),
    ("AL - A times 2", "warp/stability.c", "size * norm_of", "2 * size * norm_of"),
    ("e times 2", "warp/stability.c", "*e = apart", "*e = 2 * apart"),
    ("no L_w term on the continuum", "warp/commutator.c", "2 * lipschitz", "0 * lipschitz"),
    ("half the L_w term on the continuum", "warp/commutator.c", "2 * lipschitz", "lipschitz"),
    ("no Jacobian on the continuum", "warp/commutator.c", "/ sqrt(1 - slope)", ""),
    ("L_w times n", "warp/commutator.c", "largest * n * n", "largest * n * n * n"),
    ("row sums for column sums", "warp/commutator.c", "b.data[j] +=", "b.data[i] +="),
    ("a slope of two steps", "warp/deform.c", "(u + 1) % applied.cols", "(u + 2) % applied.cols"),
    ("the CNN bound reading one channel", "warp/cnn.c", "data[i % below.cols]", "data[0]"),
    ("C_sigma without its constant", "warp/cnn.c", "* pow(t, j)", "* (j > 0) * pow(t, j)"),
    (
        "random features scaled by 1/p",
        "warp/rff.c",
        "1 / sqrt(net.frequencies.rows)",
        "1.0 / net.frequencies.rows",
    ),
    ("random representers of the wrong sign", "warp/rff.c", "= -speeds.data", "= speeds.data"),
    ("representers that are sums", "warp/kernel.c", "2 * m, m), -1,", "2 * m, m), 1,"),
    ("representers without their weight", "warp/kernel.c", "ctx, z.scale,", "ctx, 1,"),
    ("representers of a shift by 2", "warp/kernel.c", "x.length, 1)", "x.length, 2)"),
    ("a weight not relative to K", "warp/kernel.c", "weight / mean_kernel", "weight"),
    ("a weight not relative to x", "warp/kernel.c", "z.scale / size", "z.scale"),
    (
        "representers of the inverse move",
        "warp/kernel.c",
        "ckn_op_apply_each(ctx, move, x)",
        "ckn_op_apply_each(ctx, ckn_op_transpose(ctx, move), x)",
    ),
    (
        "a conjugated phase in the window",
        "routes/window/blocks.c",
        "w->roots[(long)k * offset % tail->length]",
        "conj(w->roots[(long)k * offset % tail->length])",
    ),
    (
        "a conjugated phase in the enumeration",
        "routes/enumeration/enumeration.c",
        "ckn_root(-(long)k * a,",
        "ckn_root((long)k * a,",
    ),
    (
        "a conjugated gain in the solver",
        "solve/solve_block.c",
        "0, alias->gain.phase, b",
        "0, conj(alias->gain.phase), b",
    ),
    (
        "no multinomial count in the products",
        "blocks/shapes.c",
        "c->copies * next.count / next.repeats",
        "c->copies",
    ),
    ("the products pooled backwards", "blocks/columns.c", "ckn_wrap(-offset *", "ckn_wrap(offset *"),
    ("no stride factor in the trace", "routes/window/blocks.c", "sum / tail->stride", "sum"),
    (
        "no stride factor in the window",
        "routes/window/blocks.c",
        "tail->copies[offset] / tail->stride",
        "tail->copies[offset]",
    ),
    (
        "no stride factor in the enumeration",
        "routes/enumeration/enumeration.c",
        "(stride * orbits->period)",
        "orbits->period",
    ),
    (
        "no stride factor in balls",
        "routes/window/blocks.c",
        "w->copies + offset, tail->stride, bits",
        "w->copies + offset, 1, bits",
    ),
    (
        "a conjugated phase in the linear part",
        "routes/harmonics/problem.c",
        "ckn_root(-(long)k * patch.offsets[v]",
        "ckn_root((long)k * patch.offsets[v]",
    ),
    (
        "harmonics of the wrong dimension",
        "routes/harmonics/exact.c",
        "(ring->variables + 2 * l",
        "(ring->variables + 1 + 2 * l",
    ),
    ("ckn:R too wide", "operator/filter.c", "radius / M_SQRT2", "radius"),
    ("the rate of exp", "kernel/patch_kernel.c", "1 / (sigma * sigma)", "1 / sigma"),
    ("the series of relu", "kernel/patch_kernel.c", "(j - 1) * (j - 1)", "(j - 1) * (j + 1)"),
]


def main():
    root = Path(__file__).resolve().parents[1]
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy"
        shutil.copytree(root, copy, ignore=shutil.ignore_patterns("build*", "out", ".git"))
        quiet = {"cwd": copy, "check": True, "stdout": subprocess.DEVNULL}
        subprocess.run(["cmake", "-B", "build"], **quiet)
        for name, file, right, wrong in FAULTS:
            path = copy / "src" / file
            source = path.read_text()
            planted, count = re.subn(
                r"\s*".join(map(re.escape, right.split())), wrong, source, count=1
            )
            if count == 0:
                sys.exit(f"{file} no longer holds '{right}'; update the list")
            path.write_text(planted)
            subprocess.run(
                ["cmake", "--build", "build", "-t", "command", "-j", str(os.cpu_count())], **quiet
            )
            done = subprocess.run(
                ["build/cknlab", "verify"], cwd=copy, capture_output=True, text=True
            )
            failed = re.findall(r"^(\S+) +failed", done.stdout, re.M)
            print(f"exit {done.returncode}: {name}: {' '.join(failed)}", flush=True)
            missed += done.returncode != 1
            path.write_text(source)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
