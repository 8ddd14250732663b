#include "lessons.h"

const lesson lesson_position = {
    .title = "Relative against global position",
    .question = "Do the two poolings of a two-layer kernel do the same job?",
    .text = "These weights are the sum of two waves. One depends only on the distance u − v, and "
            "so has the global frequency 0. The "
            "other depends on u + v, and has the global frequency 6. The first pooling A₁ blurs u "
            "and v separately and makes both "
            "dearer. The second pooling A₂ acts along the diagonals, and charges only for the "
            "global position.",
    .formula = COST MO("=") "<mo>min</mo>" SUM(MI("p") MO(",") MI("q")) SQUARED(NORM(
        SUP(FENCED("(", SUB(MI("E"), MI("p") MI("q")) SUP(SUB(MI("A"), MN("2")), MO("⊤")), ")"),
            MO("+")) SUB(MI("G"), MI("p") MI("q")))),
    .command =
        "norm --length 16 --layer pool=gauss:{a} --layer patch=9,kernel=power:2,pool=gauss:{b} "
        "--weights 'cos(2*pi*3*(u-v)/n)+cos(2*pi*3*(u+v)/n)'",
    .sliders = {{.label = "Width of A₁:", .values = {"0.3", "0.7", "1.1"}, .start = 0},
                {.label = "Width of A₂:", .values = {"0.3", "0.5", "0.7", "0.9"}, .start = 1}},
    .exercise =
        "Widen A₁, then A₂. Which one changes how the cost is shared between the two waves?",
    .answer = "Only A₂. Both waves have the frequency 3 in u and in v, so A₁ multiplies both costs "
              "by almost the same factor. A₂ leaves the "
              "frequency 0 alone and divides the other by its gain at 6.",
};
