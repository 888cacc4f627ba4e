#include "gl/probe.h"

bool measure_weight_bits(Gl *gl, int *bits, gn_error *error)
{
    (void)gl, (void)error;
    *bits = 0;
    return true;
}
