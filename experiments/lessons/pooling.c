#include "lessons.h"

const lesson lesson_pooling = {
    .title = "Pooling is a penalty on frequencies",
    .question = "What does a function pay for caring where a feature is?",
    .text = "One layer computes f(x) = Σ W[u] x[u] only through the pooled signal. To get the "
            "weights W, it must apply sharper "
            "weights F that the pooling blurs into W, and the norm is the size of F. So each "
            "frequency of W is divided by the "
            "filter’s gain. Watch the cost move to the highest frequencies, where W has almost "
            "none of its energy.",
    .formula = COST MO("=") FRAC(MN("1"), MI("n")) SUM(MI("k"))
        FRAC(SQUARED(FENCED("|", SUB(HAT("W"), MI("k")), "|")),
             SQUARED(FENCED("|", SUB(HAT("h"), MI("k")), "|"))),
    .command = "norm --length 32 --layer pool=gauss:{a} --weights 'exp(-dist(u,16)/{b})'",
    .sliders =
        {{.label = "Pooling width σ:", .values = {"0.3", "0.6", "0.9", "1.2", "1.5"}, .start = 2},
         {.label = "Width of the weights:", .values = {"0.5", "2", "6"}, .start = 1}},
    .exercise = "Which weights cost the same under every pooling width?",
    .answer = "Constant ones. They have only the frequency 0, where every averaging filter has "
              "gain 1. Under global pooling they "
              "are the only weights left.",
};
