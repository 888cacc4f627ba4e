#include "scene/filter_table.h"

#include "gnomon/gnomon.h"

#define NAME(id, name, help) name,
#define HELP(id, name, help) help,

const char *const filter_names[] = {EACH_FILTER(NAME) NULL};
const char *const filter_choices[] = {EACH_FILTER(NAME) "shader", NULL};

const char *gn_filter_name(int index)
{
    return index >= 0 && index < FILTER_COUNT ? filter_names[index] : NULL;
}

const char *gn_filter_help(int index)
{
    static const char *const helps[] = {EACH_FILTER(HELP)};
    return gn_filter_name(index) ? helps[index] : NULL;
}
