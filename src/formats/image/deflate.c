/* Deflates strips side by side, and joins them. */
#include "formats/image/deflate.h"

#include "core/base/maths.h"

#include <stdlib.h>
#include <string.h>

enum { ADLER_MODULUS = 65521 };

typedef struct {
    uint8_t *bytes;
    size_t size;
    uint32_t plain_size, adler;
} Strip;

/* The checksum of what `adler` covers followed by the strip. Its low half is 1 plus the sum of
 * the bytes, and its high half the sum of the low half after each byte (RFC 1950). */
static uint32_t adler_with(uint32_t adler, const Strip *strip)
{
    uint64_t bytes_before = (adler & 0xFFFF) + ADLER_MODULUS - 1;
    uint64_t low = bytes_before + (strip->adler & 0xFFFF);
    uint64_t high = (adler >> 16) + (strip->adler >> 16) + bytes_before * strip->plain_size;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

static uint8_t *join(Arena *arena, const Strip *strips, size_t count, size_t margin, size_t *size)
{
    *size = 2 + 4;
    for (size_t i = 0; i < count; i++)
        *size += strips[i].size;
    uint8_t *out = TAKE(arena, uint8_t, *size + 2 * margin);
    if (!out)
        return NULL;
    uint8_t *at = out += margin;
    *at++ = 0x78, *at++ = 0x01;
    uint32_t adler = 1;
    for (size_t i = 0; i < count; i++) {
        at = (uint8_t *)memcpy(at, strips[i].bytes, strips[i].size) + strips[i].size;
        adler = adler_with(adler, &strips[i]);
    }
    put_word(at, adler);
    return out;
}

static size_t deflated_room(const Strips *strips)
{
    return strips->longest + strips->longest / 8 + 1024;
}

/* The scratch stays in the cache from one strip to the next. */
static bool compress_strip(const Strips *strips, size_t index, uint8_t *scratch, Strip *strip)
{
    Bytes plain = strips->get(strips->source, index, scratch);
    uint8_t *out = scratch + strips->longest;
    size_t size = deflate_strip(plain, index == strips->count - 1, out, deflated_room(strips));
    *strip = (Strip){size ? malloc(size) : NULL, size, (uint32_t)plain.size, adler_of(plain)};
    return strip->bytes && memcpy(strip->bytes, out, size);
}

uint8_t *zlib_compress_strips(Arena *arena, Strips strips, int threads, size_t *compressed_size)
{
    Strip *deflated = calloc(strips.count, sizeof *deflated);
    if (!deflated)
        return NULL;
    bool ok = true;
#pragma omp parallel num_threads(threads) reduction(&& : ok) if (strips.count > 1)
    {
        uint8_t *scratch = malloc(strips.longest + deflated_room(&strips));
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < strips.count; i++)
            ok = ok && scratch && compress_strip(&strips, i, scratch, &deflated[i]);
        free(scratch);
    }
    uint8_t *out = ok ? join(arena, deflated, strips.count, strips.margin, compressed_size) : NULL;
    for (size_t i = 0; i < strips.count; i++)
        free(deflated[i].bytes);
    free(deflated);
    return out;
}

static Bytes part_of(const void *whole, size_t strip, uint8_t *room)
{
    (void)room;
    const Bytes *all = whole;
    return (Bytes){all->bytes + strip * STRIP_BYTES,
                   MIN(all->size - strip * STRIP_BYTES, STRIP_BYTES)};
}

uint8_t *zlib_compress(Arena *arena, const uint8_t *bytes, size_t size, int threads,
                       size_t *compressed_size)
{
    Bytes all = {(const char *)bytes, size};
    return zlib_compress_strips(arena,
                                (Strips){part_of, &all, (size - 1) / STRIP_BYTES + 1, STRIP_BYTES},
                                threads, compressed_size);
}
