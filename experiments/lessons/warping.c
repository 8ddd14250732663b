#include "lessons.h"

#define BRACKET(first) NORM(FENCED("[", first MO(",") MI("L"), "]"))
#define PSI(of) MI("Ψ") FENCED("(", of, ")")

const lesson lesson_warping = {
    .title = "Warping and stability",
    .question = "How far do the features move when the signal is bent a little?",
    .text = "A deformation L moves each sample by τ(u). The features Ψ change by no more than the "
            "sum of each step’s failure to commute "
            "with L, the last pooling’s failure to ignore it, and a term e for interpolation. "
            "Warping, W, shrinks the direction in "
            "which a shift moves the features. That can reduce the change, and yet it adds a term "
            "to the bound.",
    .formula = "<mtable><mtr><mtd>" NORM(PSI(MI("L") MI("x")) MO("−") PSI(MI("x"))) MO("≤")
        SUM(MI("k")) SUB(MI("e"), MI("k")) MO("+") NORM(MI("A") MI("L") MO("−") MI("A"))
            NORM(MI("x")) "</mtd></mtr><mtr><mtd>" MO("+") SUM(MI("k"))
                FENCED("(", BRACKET(MI("P") MI("A")) MO("+") BRACKET(MI("W")), ")")
                    NORM(MI("x")) "</mtd></mtr></mtable>",
    .command = "stability --length 32 --layer patch=3,kernel=exp:1,pool=gauss:1 --layer "
               "patch=3,kernel=exp:1,pool=gauss:{b} "
               "--tau '1+0.3*sin(2*pi*u/n)' --invariance shift:{a}",
    .sliders = {{.label = "Weight of the warping:", .values = {"0", "1", "10", "100"}, .start = 2},
                {.label = "Width of the last pooling:", .values = {"1", "3", "8"}, .start = 1}},
    .exercise = "Raise the weight of the warping. Why can the change fall while the bound rises?",
    .answer = "The bound is for the worst signal of this size, and W does not commute with L. The "
              "change is for this one signal, whose own "
              "shift W was built to damp. A larger bound does not mean a less stable network.",
};
