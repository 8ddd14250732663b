/* The parts of the orbits that no channel joins, by union-find. */
#ifndef CKN_ROUTES_PRODUCTS_SECTORS_H
#define CKN_ROUTES_PRODUCTS_SECTORS_H

#include "blocks/columns.h"

/* Sets the sector of each orbit of the sums, and returns the number of sectors. */
int ckn_connected_sectors(ckn_ctx *ctx, const ckn_channel_set *set, int orbits, int *sector_of);

#endif
