#include "lessons.h"

#define FILTER_AT(shift, place) AT(MI("h"), MI("w") MO("−") MI(shift) MO("−") MI(place))

const lesson lesson_bumps = {
    .title = "The bumps of E<sub>pq</sub>",
    .question = "Which pairs of positions does one second-layer feature see?",
    .text =
        "A quadratic second layer multiplies two entries of a patch, at the offsets p and q. Each "
        "entry is already a local "
        "average, so the product at position w is a bump of pairs (u, v). Moving w slides the bump "
        "along one diagonal, which "
        "holds the pairs that are p − q apart. Every function in the space is a sum of such bumps.",
    .formula = AT(FENCED("(", SUB(MI("E"), MI("p") MI("q")) SUB(MI("δ"), MI("w")), ")"),
                  MI("u") MO(",") MI("v")) MO("=") FILTER_AT("p", "u") FILTER_AT("q", "v"),
    .command = "response --length 32 --layer pool=ckn:{b} --p {a} --q 0 --at 10,22",
    .sliders = {{.label = "Offset p, with q = 0:", .values = {"0", "2", "4", "8"}, .start = 2},
                {.label = "Radius of the first pooling:", .values = {"1", "2", "4"}, .start = 1}},
    .exercise = "With p = 4, q = 0 and radius 2, which distances v − u get some weight?",
    .answer = "From 0 to 8. Each of u and v can lie up to 2 samples from the bump’s centre, where "
              "v − u = 4.",
};
