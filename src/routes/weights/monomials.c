#include "routes/weights/monomials.h"

ckn_monomial ckn_monomial_at(int index, int order, int n)
{
    ckn_monomial monomial = {.order = order};
    for (int i = order - 1; i >= 0; i--, index /= n)
        monomial.at[i] = index % n;
    return monomial;
}

int ckn_monomial_key(ckn_monomial monomial, int shift, int n)
{
    int sorted[CKN_MAX_ORDER] = {0};
    for (int i = 0; i < monomial.order; i++) {
        const int u = monomial.at[i] + shift - (monomial.at[i] + shift < n ? 0 : n);
        int j = i;
        for (; j > 0 && sorted[j - 1] > u; j--)
            sorted[j] = sorted[j - 1];
        sorted[j] = u;
    }
    int key = 0;
    for (int i = 0; i < monomial.order; i++)
        key = key * n + sorted[i];
    return key;
}

int ckn_monomial_orderings(ckn_monomial monomial)
{
    int count = 1;
    for (int i = 1, run = 1; i < monomial.order; i++) {
        run = monomial.at[i] == monomial.at[i - 1] ? run + 1 : 1;
        count = count * (i + 1) / run;
    }
    return count;
}

int ckn_monomial_spread(ckn_monomial monomial, int n)
{
    int spread = 0;
    for (int i = 0; i < monomial.order; i++)
        for (int j = 0; j < i; j++)
            spread = ckn_max(spread, ckn_distance(monomial.at[i], monomial.at[j], n));
    return spread;
}
