#include "lessons.h"

#define SAMPLE(place) AT(MI("x"), MI("u") ROW(place))

const lesson lesson_depth = {
    .title = "What a third layer adds",
    .question = "Both architectures multiply four samples. Why go deeper?",
    .text = "Two layers of degree 4 take any four samples from one patch of size 5. Three "
            "quadratic layers first form close pairs, in "
            "patches of size 3, and then pair the pairs, in patches of size 5. The function here "
            "is two tight pairs, d apart. The deeper "
            "network has many more ways to build it and reaches further, because its shape matches "
            "the function’s.",
    .formula = MI("f") MO("=") SUM(MI("u")) SAMPLE("") SAMPLE(MO("+") MN("1"))
        SAMPLE(MO("+") MI("d")) SAMPLE(MO("+") MI("d") MO("+") MN("1")),
    .command = "norm --length 16 --layer pool=dirac {b} --weights "
               "'(mod(u2-u1,n)==1)*(mod(u3-u1,n)=={a})*(mod(u4-u3,n)==1)'",
    .sliders = {{.label = "Distance d between the pairs:",
                 .values = {"2", "3", "4", "5", "6"},
                 .start = 1},
                {.label = "Architecture:",
                 .values = {"--layer patch=5,kernel=power:4",
                            "--layer patch=3,kernel=power:2 --layer patch=5,kernel=power:2"},
                 .names = {"two layers, degree 4", "three quadratic layers"},
                 .start = 1}},
    .exercise = "Find a product of four samples that the two layers can form and the three cannot.",
    .answer = "x[u]³ x[u + 4]. It fits in one patch of size 5, but every way to split it into two "
              "pairs leaves a pair 4 apart, and the "
              "lower patches reach only 2.",
};
