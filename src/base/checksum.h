#ifndef CKN_BASE_CHECKSUM_H
#define CKN_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* FNV-1a. Saved models and scripts hold its values. */
static inline uint64_t ckn_checksum(const char *data, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)data[i]) * 0x100000001b3U;
    return hash;
}

#endif
