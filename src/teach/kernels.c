#include "teach/kernels.h"

#include "teach/canvas.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXPECTED, MEASURED, DIFFERENCE, PANELS, CENTRE = KERNEL_SIDE / 2 };

static const char *const titles[PANELS] = {"expected", "measured", "difference"};

static float weight_at(const Judgement *judgement, int panel, int x, int y)
{
    return panel == DIFFERENCE
               ? judgement->kernels[MEASURED][y][x] - judgement->kernels[EXPECTED][y][x]
               : judgement->kernels[panel][y][x];
}

/* What both drawings share. */
typedef struct {
    int first, side;    /* the square around the centre that holds every weight */
    float most[PANELS]; /* in size; the first two panels share theirs */
    float sums[PANELS];
} Crop;

static Crop crop_of(const Judgement *judgement)
{
    Crop crop = {0};
    int radius = 1;
    for (int panel = 0; panel < PANELS; panel++)
        for (int y = 0; y < KERNEL_SIDE; y++)
            for (int x = 0; x < KERNEL_SIDE; x++) {
                float weight = weight_at(judgement, panel, x, y);
                if (fabsf(weight) > 1e-5f)
                    radius = MAX(radius, MAX(abs(x - CENTRE), abs(y - CENTRE)));
                crop.most[panel] = fmaxf(crop.most[panel], isfinite(weight) ? fabsf(weight) : 0);
                crop.sums[panel] += weight;
            }
    crop.most[EXPECTED] = crop.most[MEASURED] = fmaxf(crop.most[EXPECTED], crop.most[MEASURED]);
    crop.first = CENTRE - radius;
    crop.side = 2 * radius + 1;
    return crop;
}

typedef struct {
    char text[8];
} Label;

/* In thousandths, in at most five characters. */
static Label label_of(float weight)
{
    Label label = {"NaN"};
    if (fabsf(weight) < 0.0005f)
        return (Label){"."};
    if (!isnan(weight))
        snprintf(label.text, sizeof label.text, "%.0f", CLAMP(1000 * weight, -9999, 9999));
    return label;
}

/* ---- Text ---- */

enum { COLUMN = 5, GUTTER = 4, TERMINAL = 100 };

static char *print_panels(char *end, const Judgement *judgement, const Crop *crop, int first,
                          int count)
{
    for (int panel = first; panel < first + count; panel++)
        end +=
            sprintf(end, "  %-*s", panel + 1 < first + count ? crop->side * COLUMN + GUTTER - 2 : 0,
                    titles[panel]);
    *end++ = '\n';
    for (int y = crop->first; y < crop->first + crop->side; y++) {
        for (int panel = first; panel < first + count; panel++)
            for (int x = crop->first; x < crop->first + crop->side; x++)
                end += sprintf(end, "%*s", COLUMN + (panel > first && x == crop->first) * GUTTER,
                               label_of(weight_at(judgement, panel, x, y)).text);
        *end++ = '\n';
    }
    return end;
}

const char *kernels_text(Arena *arena, const Judgement *judgement)
{
    enum { ROOM = 256 + PANELS * (KERNEL_SIDE + 2) * (KERNEL_SIDE * COLUMN + GUTTER + 1) };
    Crop crop = crop_of(judgement);
    char *text = TAKE(arena, char, ROOM), *end = text;
    if (!text)
        return NULL;
    end += sprintf(end,
                   "Texels' weights in thousandths, for a lookup at (%g, %g) of the middle one; u "
                   "runs right, v down.\n",
                   KERNEL_PHASE_U, KERNEL_PHASE_V);
    int abreast = PANELS * (crop.side * COLUMN + GUTTER) <= TERMINAL ? PANELS : 1;
    for (int panel = 0; panel < PANELS; panel += abreast) {
        *end++ = '\n';
        end = print_panels(end, judgement, &crop, panel, abreast);
    }
    *end = 0;
    return text;
}

/* ---- Picture ---- */

enum { PANEL = 340, PAD = 20, TITLE = 2 * TEXT_HEIGHT + 10, FOOT = TEXT_HEIGHT + 10 };

static const Ink paper = {255, 255, 255}, ink = {30, 30, 30}, rule = {215, 215, 215},
                 blue = {70, 130, 210}, orange = {235, 130, 50}, violet = {220, 60, 220};

static uint8_t toward(uint8_t full, float share)
{
    return (uint8_t)(255 - (float)(255 - full) * share);
}

/* The root lets the faint weights of a kernel's rim show. */
static Ink shade_of(float weight, float most, int panel)
{
    if (!isfinite(weight))
        return violet;
    float share = sqrtf(fabsf(weight) / fmaxf(most, 0.01f));
    Ink full = panel == DIFFERENCE && weight > 0 ? orange : blue;
    return (Ink){toward(full.r, share), toward(full.g, share), toward(full.b, share)};
}

static void draw_panel(const gn_image *picture, const Judgement *judgement, const Crop *crop,
                       int panel, Area area)
{
    int cell = area.width / crop->side;
    for (int y = 0; y < crop->side; y++)
        for (int x = 0; x < crop->side; x++) {
            float weight = weight_at(judgement, panel, crop->first + x, crop->first + y);
            Area square = {area.x + x * cell, area.y + y * cell, cell + 1, cell + 1};
            canvas_fill(picture, square, shade_of(weight, crop->most[panel], panel));
            canvas_outline(picture, square, rule);
            Label label = label_of(weight);
            if (*label.text != '.' && text_width(label.text) <= cell - 3)
                canvas_text(
                    picture,
                    (Area){square.x + 3, square.y + cell - TEXT_HEIGHT - 1, cell, TEXT_HEIGHT},
                    label.text, 1, ink);
        }
    float middle = (float)(CENTRE - crop->first);
    int x = area.x + (int)((middle + KERNEL_PHASE_U) * (float)cell);
    int y = area.y + (int)((middle + KERNEL_PHASE_V) * (float)cell);
    canvas_fill(picture, (Area){x - 4, y - 1, 9, 3}, ink);
    canvas_fill(picture, (Area){x - 1, y - 4, 3, 9}, ink);
}

bool kernels_picture(const Judgement *judgement, const char *filter, gn_image *picture,
                     gn_error *error)
{
    *picture = (gn_image){.width = PANELS * (PANEL + PAD) + PAD,
                          .height = 2 * PAD + TITLE + PANEL + FOOT,
                          .channels = 3,
                          .type = GN_UINT8};
    if (!image_allocate(picture, error))
        return false;
    canvas_fill(picture, (Area){0, 0, picture->width, picture->height}, paper);
    Crop crop = crop_of(judgement);
    for (int panel = 0; panel < PANELS; panel++) {
        Area area = {PAD + panel * (PANEL + PAD), PAD + TITLE, PANEL, PANEL};
        char title[64], foot[96];
        snprintf(title, sizeof title, "%s%s%s", titles[panel], panel == EXPECTED ? ": " : "",
                 panel == EXPECTED ? filter : "");
        if (panel == DIFFERENCE)
            snprintf(foot, sizeof foot, "orange: too much; blue: too little; at most %.2g",
                     crop.most[panel]);
        else
            snprintf(foot, sizeof foot, "thousandths, around the lookup at +; sum %.4f",
                     crop.sums[panel]);
        canvas_text(picture, (Area){area.x, PAD, PANEL, TITLE}, title, 2, ink);
        canvas_text(picture, (Area){area.x, area.y + PANEL + 10, PANEL, FOOT}, foot, 1, ink);
        draw_panel(picture, judgement, &crop, panel, area);
    }
    return true;
}
