/* Arrays that grow at their end. A zeroed list is empty; free(list.items) releases it. */
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define LIST(Type) \
    struct { \
        Type *items; \
        size_t count, room; \
    }

/* Appends a value. False if there is no memory, and then the list is as it was. */
#define PUSH(list, ...) \
    (((list).count < (list).room || \
      ((list).items = \
           list_grown((list).items, &(list).room, sizeof(__typeof__(*(list).items)[1])), \
       (list).count < (list).room)) && \
     ((list).items[(list).count++] = __VA_ARGS__, true))

/* Gives a zeroed list room at once, in huge pages if it is long. False if there is no memory. */
#define RESERVE(list, wanted) \
    (!(wanted) || (((list).items = allocate_items((uint64_t)(wanted), sizeof *(list).items)) && \
                   ((list).room = (size_t)(wanted))))

static inline void *allocate_items(uint64_t count, size_t size)
{
    return count <= SIZE_MAX / 2 / size ? allocate_large((size_t)count * size) : NULL;
}

static inline void *list_grown(void *items, size_t *room, size_t item_size)
{
    size_t wanted = 2 * *room + 16;
    void *grown = realloc(items, wanted * item_size);
    if (!grown)
        return items;
    *room = wanted;
    return grown;
}
