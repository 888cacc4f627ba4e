#include "formats/image/deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

/* ISA-L 2.30 leaves the upper halves of the vector registers in use. Until they are cleared, all
 * SSE code on that thread is slowed down, some of it to less than half. */
static void leave_isal(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper" ::: "memory");
#endif
}

/* At level 0, because the output of levels 1 and 2 depends on the stream's address: one run in a
 * few thousand would write other bytes for the same picture. */
size_t deflate_strip(Bytes plain, bool is_last, uint8_t *out, size_t room)
{
    /* ISA-L reads a field that its own initialiser leaves out. */
    struct isal_zstream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return 0;
    isal_deflate_stateless_init(stream);
    stream->next_in = (uint8_t *)plain.bytes;
    stream->avail_in = (uint32_t)plain.size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)room;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = is_last;
    size_t size = isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
    leave_isal();
    free(stream);
    return size;
}

bool zlib_inflate(Bytes stream, uint8_t *out, size_t size)
{
    struct inflate_state *state = malloc(sizeof *state);
    if (!state)
        return false;
    isal_inflate_init(state);
    state->next_in = (uint8_t *)stream.bytes;
    state->avail_in = (uint32_t)stream.size;
    state->next_out = out;
    state->avail_out = (uint32_t)size;
    state->crc_flag = ISAL_ZLIB;
    bool ok = isal_inflate_stateless(state) == ISAL_DECOMP_OK && state->total_out == size;
    leave_isal();
    free(state);
    return ok;
}

uint32_t adler_of(Bytes bytes)
{
    uint32_t sum = isal_adler32(1, (const uint8_t *)bytes.bytes, bytes.size);
    leave_isal();
    return sum;
}

uint32_t crc_of(Bytes bytes)
{
    uint32_t sum = crc32_gzip_refl(0, (const uint8_t *)bytes.bytes, bytes.size);
    leave_isal();
    return sum;
}
