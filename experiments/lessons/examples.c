#include "lessons.h"

const lesson lesson_examples = {
    .title = "Pooling and the number of examples",
    .question = "What does a cheaper function buy in learning?",
    .text = "Each signal holds two motifs in noise, anywhere on the circle, and its class is their "
            "distance. Without pooling, every "
            "position has to be learnt by itself. Wide pooling shrinks the kernel’s trace but "
            "leaves the norm of a shift-invariant "
            "function alone, so the bound below falls and N examples go further. The second patch "
            "has to be large enough to span the motifs.",
    .formula = "<mtext>estimation error</mtext>" MO("≲") FRAC(
        NORM(MI("f")) "<msqrt>" MI("tr") "<mspace width=\"0.2em\"/>" MI("K") "</msqrt>", MI("N")),
    .command = "reproduce learning-curves --layer patch=3,kernel=exp,pool=ckn:2,stride=2 --layer "
               "patch={b},kernel=poly:2,pool={a}",
    .sliders = {{.label = "Second pooling:",
                 .values = {"dirac", "ckn:2", "ckn:5", "box:20"},
                 .names = {"none", "radius 2", "radius 5", "the whole circle"},
                 .start = 2},
                {.label = "Second patch size:", .values = {"1", "5"}, .start = 1}},
    .exercise = "Here the widest pooling is best. For what task would it be worst?",
    .answer = "One whose class is where a motif lies. Pooling over the whole circle leaves only "
              "shift-invariant functions, so no number "
              "of examples would help.",
};
