/* zlib streams, by ISA-L or, where a build has none, by zlib. */
#pragma once

#include "core/base/arena.h"
#include "core/base/text.h"

#include <stdint.h>

/* About what a thread deflates at a time. */
enum { STRIP_BYTES = 128 << 10 };

/* Returns the plain bytes of one strip, which it may put in `room`. */
typedef Bytes StripSource(const void *source, size_t strip, uint8_t *room);

typedef struct {
    StripSource *get;
    const void *source;
    size_t count, longest;
    size_t margin; /* room that is left before the stream, and after it */
} Strips;

/* One zlib stream of all the strips, in the arena. NULL if there is no memory. */
uint8_t *zlib_compress_strips(Arena *arena, Strips strips, int threads, size_t *compressed_size);
uint8_t *zlib_compress(Arena *arena, const uint8_t *bytes, size_t size, int threads,
                       size_t *compressed_size);

/* Four bytes, the highest first, as zlib and PNG have them. Returns their end. */
static inline uint8_t *put_word(uint8_t *at, size_t word)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        *at++ = (uint8_t)(word >> shift);
    return at;
}

/* ---- What the library does ---- */

/* Raw deflate that ends on a byte, so that strips can be joined. The size, or 0 if it fails. */
size_t deflate_strip(Bytes plain, bool is_last, uint8_t *out, size_t room);

/* False unless the zlib stream is whole, and has exactly `size` bytes. */
bool zlib_inflate(Bytes stream, uint8_t *out, size_t size);

uint32_t adler_of(Bytes bytes);
uint32_t crc_of(Bytes bytes);
