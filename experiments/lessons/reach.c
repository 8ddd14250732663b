#include "lessons.h"

const lesson lesson_reach = {
    .title = "Which interactions can be reached, and at what cost",
    .question = "Can two layers multiply samples that are d apart?",
    .text = "Take f(x) = Σ x[u] x[u + d], without pooling. A patch of size k holds 2(k − d) "
            "ordered pairs at a distance d > 0. They "
            "share the work, and sharing makes a squared norm smaller. The cost rises towards the "
            "patch’s edge, and beyond it the "
            "function leaves the space altogether.",
    .formula = COST MO("=") FRAC(MI("n"), MN("2") FENCED("(", MI("k") MO("−") MI("d"),
                                                         ")")) "<mspace width=\"1.5em\"/>" MN("0")
        MO("&lt;") MI("d") MO("&lt;") MI("k"),
    .command = "norm --length 16 --layer pool=dirac --layer patch={b},kernel=power:2 --weights "
               "'mod(v-u,n)=={a}'",
    .sliders = {{.label = "Distance d:", .values = {"0", "1", "2", "3", "4", "5"}, .start = 2},
                {.label = "Patch size k:", .values = {"3", "5", "7"}, .start = 1}},
    .exercise = "The formula leaves out d = 0. What is the squared norm there, and why is it not "
                "the cheapest?",
    .answer = "It is n / k. A patch has only k pairs (p, p), while for d = 1 both (p, p + 1) and "
              "(p + 1, p) help, which makes 2(k − 1).",
};
