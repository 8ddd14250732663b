#include "formula/scan.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";
static const char NAME_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

const ckn_node *ckn_scan_reject(const ckn_scanner *scanner, int place, const char *cause)
{
    ckn_formula_reject(scanner->ctx, scanner->text, place, CKN_ERR_INPUT, cause);
    return NULL;
}

static void advance(ckn_scanner *scanner, int size)
{
    scanner->ended = scanner->at + size;
    scanner->at = scanner->ended + (int)strspn(scanner->text + scanner->ended, " ");
}

/* Whether the bracket at this place opens a sample's position, as in x[u]. */
static bool follows_x(const char *text, int place)
{
    while (place > 0 && text[place - 1] == ' ')
        place--;
    return place > 0 && text[place - 1] == 'x' &&
           (place == 1 || !strchr(NAME_LETTERS, text[place - 2]));
}

ckn_scanner ckn_scan_start(ckn_ctx *ctx, const char *text)
{
    ckn_scanner scanner = {.ctx = ctx, .text = text};
    for (int i = 0; text[i]; i++) {
        const char c = text[i];
        if (c == '=' && text[i + 1] != '=' && (i == 0 || !strchr("=<>!", text[i - 1])))
            ckn_scan_reject(&scanner, i, "'=' would assign; write == to compare");
        if (c == '%' || (c == '*' && text[i + 1] == '*'))
            ckn_scan_reject(&scanner, i, "write mod(a, b) for a remainder and a^b for a power");
        if (c == '[' && !follows_x(text, i))
            ckn_scan_reject(&scanner, i,
                            "square brackets only hold a sample's position, as in x[u]; group "
                            "with round ones");
        if (strchr("\\{}$", c))
            ckn_scan_reject(&scanner, i,
                            "TeX is not read; write plain text, as in sqrt(x(u)^2 + 1)/2");
        if (c < ' ' || c > '~' || c == '"')
            ckn_scan_reject(&scanner, i, "this character has no meaning here; use plain ASCII");
    }
    advance(&scanner, 0);
    return scanner;
}

bool ckn_scan_symbol(ckn_scanner *scanner, const char *symbol)
{
    const bool found =
        ckn_ok(scanner->ctx) && strncmp(scanner->text + scanner->at, symbol, strlen(symbol)) == 0;
    if (found)
        advance(scanner, (int)strlen(symbol));
    return found;
}

bool ckn_span_is(const ckn_scanner *scanner, ckn_span span, const char *word)
{
    return strlen(word) == (size_t)span.size &&
           strncmp(scanner->text + span.start, word, (size_t)span.size) == 0;
}

ckn_span ckn_scan_name(ckn_scanner *scanner)
{
    const char *next = scanner->text + scanner->at;
    const ckn_span name = {scanner->at, strspn(next, DIGITS) ? 0 : (int)strspn(next, NAME_LETTERS)};
    if (name.size > 0)
        advance(scanner, name.size);
    return name;
}

bool ckn_scan_keyword(ckn_scanner *scanner, const char *keyword)
{
    ckn_scanner ahead = *scanner;
    const bool found = ckn_span_is(scanner, ckn_scan_name(&ahead), keyword);
    if (found)
        *scanner = ahead;
    return found;
}

/* A point that another follows starts a range, as in 0..2. */
static size_t number_size(const char *text)
{
    size_t size = strspn(text, DIGITS);
    if (text[size] == '.' && text[size + 1] != '.' && (size > 0 || strspn(text + 1, DIGITS) > 0))
        size += 1 + strspn(text + size + 1, DIGITS);
    if (size == 0 || (text[size] != 'e' && text[size] != 'E'))
        return size;

    const size_t sign = text[size + 1] == '+' || text[size + 1] == '-';
    const size_t exponent = strspn(text + size + 1 + sign, DIGITS);
    return exponent > 0 ? size + 1 + sign + exponent : size;
}

const ckn_node *ckn_scan_number(ckn_scanner *scanner)
{
    ckn_ctx *ctx = scanner->ctx;
    const char *text = scanner->text + scanner->at;
    const size_t size = number_size(text);
    fmpq *exact = size > 0 ? ckn_rationals(ctx, 2) : NULL;
    if (!exact)
        return NULL;

    ckn_node node = {.kind = CKN_NODE_NUMBER, .exact = exact, .start = scanner->at};
    if (!ckn_decimal_value(exact, text, size))
        ckn_scan_reject(scanner, scanner->at,
                        ckn_format(ctx, "this number is out of range; keep its exponent within %d",
                                   CKN_MAX_EXPONENT));
    if (ckn_parse_real(ckn_format(ctx, "%.*s", (int)size, text), &node.value)) {
        fmpq *rounded = exact + 1;
        ckn_rational_of_double(rounded, node.value);
        node.error = fmpq_equal(exact, rounded) ? 0 : DBL_EPSILON / 2 * node.value + DBL_MIN;
    } else {
        node.value = 0;
        node.error = HUGE_VAL;
    }

    advance(scanner, (int)size);
    node.stop = scanner->ended;
    return ckn_node_new(ctx, node);
}

static int bracket_step(char c)
{
    return (c == '(' || c == '[') - (c == ')' || c == ']');
}

bool ckn_scan_sees_run(const ckn_scanner *scanner)
{
    ckn_scanner ahead = *scanner;
    if (!ckn_scan_keyword(&ahead, "x") || bracket_step(ahead.text[ahead.at]) != 1)
        return false;

    const char *next = ahead.text + ahead.at + 1;
    for (int depth = 0; depth >= 0 && *next; depth += bracket_step(*next++))
        if (depth == 0 && next[0] == '.' && next[1] == '.')
            return true;
    return false;
}

ckn_span ckn_scan_index(const ckn_scanner *scanner)
{
    ckn_scanner ahead = *scanner;
    for (int depth = 0; depth >= 0 && ahead.text[ahead.at];) {
        if (depth == 0 && ckn_scan_keyword(&ahead, "for"))
            return ckn_scan_name(&ahead);
        if (ckn_scan_name(&ahead).size > 0)
            continue;

        const char *next = ahead.text + ahead.at;
        depth += bracket_step(*next);
        advance(&ahead, ckn_max(1, (int)number_size(next)));
    }
    return (ckn_span){0};
}
