/* A texel's weight is what the result gains when that texel alone stops blocking. There is one
 * experiment for each texel, because a shader's noise must see the same pixel each time. */
#include "judge/diagnosis.h"

enum { SIZE = 32, FIRST = SIZE / 2 - KERNEL_SIDE / 2 };

static bool ask_both(const Diagnosis *diagnosis, const Trial *trial, float answers[2])
{
    return ask_standard(diagnosis->court, trial, (Move){0}, answers) &&
           ask(diagnosis->court, diagnosis->original, trial, diagnosis->unbias, answers + 1);
}

bool measure_kernels(const Diagnosis *diagnosis)
{
    Trial trial;
    float dark[2], open[2];
    if (!trial_create(diagnosis->court, &trial, SIZE, SIZE, BLOCKER, 1))
        return false;
    *trial.spots = (Spot){(0.5f * SIZE + KERNEL_PHASE_U) / SIZE,
                          (0.5f * SIZE + KERNEL_PHASE_V) / SIZE, RECEIVER};
    if (!ask_both(diagnosis, &trial, dark))
        return false;
    for (int y = 0; y < KERNEL_SIDE; y++)
        for (int x = 0; x < KERNEL_SIDE; x++) {
            /* Moments give the true weight only for a texel at the receiver's own depth. */
            set_texel(&trial, FIRST + x, FIRST + y, RECEIVER + 0x1p-7f);
            if (!ask_both(diagnosis, &trial, open))
                return false;
            set_texel(&trial, FIRST + x, FIRST + y, BLOCKER);
            for (int which = 0; which < 2; which++)
                diagnosis->judgement->kernels[which][y][x] = fabsf(open[which] - dark[which]);
        }
    return true;
}
