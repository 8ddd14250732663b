"""One question for each relation that a value can have to the truth."""

from typing import NamedTuple


class Relation(NamedTuple):
    layer: str  # the only one, at LENGTH
    question: dict[str, str | int]  # the options of `norm`, which Python spells alike
    headline: str  # the caveat in a line of text, on a page and in a plot's title
    sign: str  # in a table
    saved: str  # in a CSV, and beside a plot's data
    json: tuple[str, str]  # a key and its value

    @property
    def line(self) -> str:
        options = " ".join(f"--{key} '{value}'" for key, value in self.question.items())
        return f"norm --length {LENGTH} --layer {self.layer} {options}"


LENGTH = 8
EXP = "patch=3,kernel=exp"
PATCH_NORM = "norm(x(u..u+2))"

RELATIONS = {
    "exact": Relation(
        "pool=dirac", {"weights": "1"}, "squared norm 8", "", "", ("relation", "exact")
    ),
    "at least": Relation(
        EXP,
        {"function": "x(u)*x(u+1)", "samples": 16},
        "at least",
        "≥",
        "at least",
        ("relation", "at-least"),
    ),
    "at most": Relation(
        EXP, {"weights": "u==0"}, "at most", "≤", "upper bound", ("relation", "at-most")
    ),
    "estimated": Relation(
        EXP,
        {"function": f"{PATCH_NORM}*tanh(x(u)/{PATCH_NORM})", "alphabet": "real"},
        "about",
        "≈",
        "estimate",
        ("kind", "estimate"),
    ),
    "within rounding": Relation(
        EXP,
        {"function": "x(u)+(sin(x(u)+x(u+4))^2+cos(x(u)+x(u+4))^2)"},
        "to within rounding",
        "*",
        "within rounding",
        ("relation", "within-rounding"),
    ),
    "unknown": Relation(
        "pool=dirac",
        {"weights": "sin(1)^2+cos(1)^2>1"},
        "undetermined",
        "undetermined",
        "undetermined",
        ("relation", "unknown"),
    ),
}
