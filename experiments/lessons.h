/* The lessons of `cknlab lessons`. Their texts are HTML, and their formulas MathML. */
#ifndef LESSONS_H
#define LESSONS_H

enum { MOST_STEPS = 8 };

typedef struct {
    const char *label;
    const char *values[MOST_STEPS];
    const char *names[MOST_STEPS]; /* where a value should be shown as something else */
    int start;
} slider;

typedef struct {
    const char *title, *question, *text, *formula;
    const char *command; /* the sliders' values take the places of {a} and {b} */
    slider sliders[2];
    const char *exercise, *answer;
} lesson;

extern const lesson lesson_pooling, lesson_bumps, lesson_reach, lesson_position, lesson_depth,
    lesson_examples, lesson_warping;

/* NULL past the last. */
const lesson *lesson_at(int index);

#define MI(name) "<mi>" name "</mi>"
#define MN(number) "<mn>" number "</mn>"
#define MO(sign) "<mo stretchy=\"false\">" sign "</mo>"
#define ROW(parts) "<mrow>" parts "</mrow>"
#define SUB(base, index) "<msub>" ROW(base) ROW(index) "</msub>"
#define SUP(base, power) "<msup>" ROW(base) ROW(power) "</msup>"
#define FRAC(above, below) "<mfrac>" ROW(above) ROW(below) "</mfrac>"
#define SUM(index) "<munder><mo>∑</mo>" ROW(index) "</munder>"
#define FENCED(left, parts, right) ROW(MO(left) parts MO(right))
#define NORM(parts) FENCED("‖", parts, "‖")
#define SQUARED(parts) SUP(parts, MN("2"))
#define AT(name, place) name FENCED("[", place, "]")
#define HAT(name) "<mover accent=\"true\">" MI(name) "<mo>^</mo></mover>"
#define COST SQUARED(NORM(MI("f")))

#endif
