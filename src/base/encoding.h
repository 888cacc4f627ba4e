/* Text in the encodings that Windows programs write, as UTF-8. NULL is for no memory. */
#pragma once

#include "base/arena.h"

/* A copy. Text that is not UTF-8 is taken for Latin-1. */
char *utf8_from_bytes(Arena *arena, const char *text, size_t length);

/* Whether the text starts with a byte order mark of UTF-16. */
bool is_utf16(const char *text, size_t size);

/* For such a text. `*size` becomes that of the result, which is followed by a NUL. */
char *utf8_from_utf16(Arena *arena, const char *text, size_t *size);
