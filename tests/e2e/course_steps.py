"""What the course's text promises, in its order."""

import re

# The text's words, the block, its sliders, and what that must show: a number in large type, to
# the digits that are quoted, or else a pattern in the large type and the output.
STEPS: list[tuple[str, int, list[str], float | str]] = [
    ("changes it less and less", 1, ["4"], r"by 0\.[0-3]\d* of its size"),
    ("equal shares reach 0.25", 2, ["4"], 0.25),
    ("frequency 2 costs 1.85", 3, ["2", "2"], 1.85),
    ("frequency 6 costs 258", 3, ["2", "6"], 258),
    ("outside the space</strong>", 4, ["5", "5"], "^not in the rkhs"),
    ("which is 3.2", 4, ["0", "5"], 3.2),
    ("the offsets choose the diagonal", 5, ["4", "2"], "diagonal v − u = 4"),
    ("costs 9.316 under the narrowest", 6, ["0.5", "2"], "^within 1% of f, squared norm 9.316"),
    ("428.1 under the widest", 6, ["1", "2"], "^within 1% of f, squared norm 428.1"),
    ("Without pooling it costs 32.4", 8, ["0", "global"], 32.4),
    ("gives about 415", 8, ["0.7", "global"], 415),
    ("stays at 31.7", 8, ["0.7", "relative"], 31.7),
    ("first bump costs 1.699", 9, ["4", "2", "4"], "squared norm 1.699"),
    ("it costs 2328", 9, ["8", "2", "4"], "squared norm 2328"),
    ("and costs 1587", 9, ["4", "0.75", "4"], "squared norm 1587"),
    ("and costs 8383", 9, ["4", "2", "1"], "squared norm 8383"),
    ("single layer ends at", 10, ["5", "one of degree 4", "two pairs"], "^not in the rkhs"),
    ("two layers reach two pairs", 10, ["6", "two quadratic ones", "two pairs"], "^squared norm"),
    ("The cube and one", 10, ["3", "one of degree 4", "a cube and one"], "^squared norm"),
    ("The cube and one", 10, ["3", "two quadratic ones", "a cube and one"], "^not in the rkhs"),
    ("lacks the odd degrees", 11, ["3", "relu"], "^not in the rkhs"),
    ("from 1% to 37%", 12, ["2", "exp"], r"3(6\.[5-9]|7(\.[0-4])?)% at 3"),
    ("from 0.04 to 0.31", 12, ["0.25", "relu"], 0.04),
    ("from 0.04 to 0.31", 12, ["2", "relu"], 0.31),
    ("from 96 to 36", 13, ["0"], 96),
    ("from 96 to 36", 13, ["1.25"], 36),
    ("4.6 without pooling", 15, ["0", "everywhere"], 4.6),
    ("and 0.041 with", 15, ["1.25", "everywhere"], 0.041),
    ("0.14 without pooling", 15, ["0", "at position 0 only"], 0.14),
    ("and 0.68 with", 15, ["1.25", "at position 0 only"], 0.68),
    ("from 0.45 to 0.15", 16, ["0", "3"], 0.45),
    ("from 0.45 to 0.15", 16, ["100", "3"], 0.15),
    ("error of 3.743 without", 18, ["no pooling", "everywhere"], 3.743),
    ("0.1185 with pooling", 18, ["Gaussian pooling", "everywhere"], 0.1185),
    ("0.07584 with warping", 18, ["warping", "everywhere"], 0.07584),
    ("its error is 0.292", 18, ["Gaussian pooling", "slowly varying"], 0.292),
    ("warping's is 2.241", 18, ["warping", "slowly varying"], 2.241),
    (
        "settles at a cost of 27.1",
        20,
        ["softplus", "relu"],
        r"degree \d+, it costs about 27\.(1|0[5-9])",
    ),
    ("under 10% and costs 30.41", 20, ["ReLU", "exp"], r"\n2 +≈ 30.41 +0\.0"),
    ("and costs 1.3e+07", 20, ["ReLU", "exp"], r" 0\.01\d*\n14 +≈ 1.3e\+07 +0\.00"),
]


def is_kept(promise: float | str, result: str, output: str) -> bool:
    if isinstance(promise, str):
        return bool(re.search(promise, f"{result.lower()}\n{output}"))
    shown = float(re.search(r"\d[\d.]*", result)[0])
    return round(shown, len(str(promise).partition(".")[2])) == promise
