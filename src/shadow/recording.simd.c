#include "shadow/taps.h"

void simd(record_tap)(Recording *recording, const Texture *texture, Site site, Uv offset,
                      Floats ref, Floats weight, TapKind kind)
{
    Floats key = reference_to_key(texture, ref), texels[4], shares[4];
    Footprint at = simd(read_footprint)(texture, site, offset, kind, texels, shares);
    RecordedTap *tap = &recording->taps[recording->tap_count++];
    *tap = (RecordedTap){{offset.u[0], offset.v[0]},
                         offset_coordinate(site.uv.u, offset.u, texture->width)[0],
                         offset_coordinate(site.uv.v, offset.v, texture->height)[0],
                         ref[0],
                         weight[0],
                         simd(tap_anywhere)(texture, site, offset, key, kind)[0] / 256,
                         kind == POINT ? 1 : 4,
                         at.face[0],
                         at.x[0],
                         at.y[0]};
    for (int i = 0; i < tap->texel_count; i++) {
        tap->shares[i] = shares[i][0];
        tap->passes[i] = key[0] <= texels[i][0];
    }
}
