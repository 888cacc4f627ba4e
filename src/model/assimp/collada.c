/* What Assimp drops from a Collada file without a word. */
#include "model/assimp/convert.h"

#include <string.h>

void prepare_collada(Conversion *conversion)
{
    if (strstr(conversion->body.bytes, "<ph>"))
        child_refuse(conversion->child, "it has polygons with holes (<ph>), which Assimp cannot "
                                        "read; export it as triangles");
}
