/* Building JSON without a check at every step. These, like json_pack()'s "o", take over their
 * arguments and give NULL if one is NULL, so a lack of memory rises to the top. */
#pragma once

#include <jansson.h>

static inline json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static inline json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}
