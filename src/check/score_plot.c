/* Error against cost, as an SVG. */
#include "check/score.h"

#include "base/maths.h"
#include "check/report.h"
#include "io/file.h"

#include <string.h>

enum { WIDTH = 900, HEIGHT = 560, LEFT = 78, RIGHT = WIDTH - 20, TOP = 48, BOTTOM = HEIGHT - 56 };

/* With more points than this, only the front is labelled. */
enum { MAX_LABELS = 48, DOT = 4, LINE_HEIGHT = 14 };

/* Labels are in a monospaced font, so that their width is known without the font. */
#define LETTER_WIDTH 7.3

/* It brings its own background, and so can be read on any page. */
static const char style[] =
    "<style>\n"
    "text{font:13px sans-serif;fill:#1f2328}.label{font:12px monospace}\n"
    ".page{fill:#fff}.grid{stroke:#8884}.frame,.leader{fill:none;stroke:#888}\n"
    "circle{fill:#888}circle.best{fill:#e8710a}.front{fill:none;stroke:#e8710a;stroke-width:1.5}\n"
    "@media (prefers-color-scheme:dark){.page{fill:#0d1117}text{fill:#e6edf3}}\n"
    "</style>\n";

typedef struct {
    double low, high;  /* values, or their logarithms */
    double start, end; /* on the page */
    bool logarithmic;
} Axis;

typedef struct {
    double x, y, half_width, half_height;
} Patch;

typedef struct {
    const Score *score;
    Patch dot, label; /* a label of no width is left out */
} Point;

/* Logarithmic where the values span a wide range. The margins leave room for labels. */
static Axis fit_axis(double least, double most, double start, double end)
{
    bool logarithmic = least > 0 && most >= 8 * least;
    double low = logarithmic ? log2(least) : least, high = logarithmic ? log2(most) : most;
    double margin = high - low > 1e-4 * high ? 0.1 * (high - low) : high > 0 ? high / 2 : 1;
    return (Axis){low - margin, high + margin, start, end, logarithmic};
}

static double position(const Axis *axis, double value)
{
    double along = (axis->logarithmic ? log2(value) : value) - axis->low;
    return axis->start + (axis->end - axis->start) * along / (axis->high - axis->low);
}

/* Number `index` of ..., 0.5, 1, 2, 5, 10, ..., counted from 1. */
static double round_number(int index)
{
    int decade = (int)floor(index / 3.0);
    return (const double[]){1, 2, 5}[index - 3 * decade] * pow(10, decade);
}

static void put_tick(FILE *out, const Axis *axis, double value, bool vertical)
{
    double at = position(axis, value);
    if (value < 0 || at < MIN(axis->start, axis->end) || at > MAX(axis->start, axis->end))
        return;
    if (vertical)
        fprintf(out,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                LEFT, at, RIGHT, LEFT - 6, at + 4, value);
    else
        fprintf(out,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/>"
                "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>\n",
                at, TOP, BOTTOM, at, BOTTOM + 18, value);
}

/* Costs come in powers of two, and errors in decimals. */
static void put_ticks(FILE *out, const Axis *axis, bool vertical)
{
    int first = (int)floor(axis->low), last = (int)ceil(axis->high);
    if (axis->logarithmic && vertical) {
        for (int i = first - 1; i <= last + 6; i++)
            put_tick(out, axis, round_number(i), vertical);
    } else if (axis->logarithmic) {
        for (int i = first; i <= last; i += 1 + (last - first) / 12)
            put_tick(out, axis, exp2(i), vertical);
    } else {
        double step = round_number((int)ceil(3 * log10((axis->high - axis->low) / 9)));
        for (int i = (int)(axis->low / step); i * step <= axis->high; i++)
            put_tick(out, axis, i * step, vertical);
    }
}

static void put_frame(FILE *out, const Axis *x, const Axis *y, Cost cost)
{
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\">\n<title>Shadow error against cost</title>\n%s"
            "<rect class=\"page\" width=\"100%%\" height=\"100%%\"/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT, style);
    put_ticks(out, x, false);
    put_ticks(out, y, true);
    fprintf(out, "<path class=\"frame\" d=\"M%d %dV%dH%d\"/>\n", LEFT, TOP, BOTTOM, RIGHT);
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", (LEFT + RIGHT) / 2,
            HEIGHT - 14, cost == COST_TAPS ? "mean taps for a pixel" : "map memory in MiB");
    fprintf(out,
            "<text transform=\"translate(18 %d) rotate(-90)\" text-anchor=\"middle\">"
            "RMSE against the ray-traced reference</text>\n",
            (TOP + BOTTOM) / 2);
    fprintf(out,
            "<path class=\"front\" d=\"M%d 24h28\"/><text x=\"%d\" y=\"28\">"
            "Pareto front: nothing as cheap has less error</text>\n",
            LEFT, LEFT + 36);
}

static bool overlap(Patch a, Patch b)
{
    return fabs(a.x - b.x) < a.half_width + b.half_width &&
           fabs(a.y - b.y) < a.half_height + b.half_height;
}

/* The point of the label's edge at which a line from its dot ends. */
static Patch anchor(Patch label, Patch dot)
{
    return (Patch){CLAMP(dot.x, label.x - label.half_width, label.x + label.half_width),
                   CLAMP(dot.y, label.y - label.half_height, label.y + label.half_height)};
}

static bool leader_crosses(const Point *point, Patch patch)
{
    const int steps = 24;
    Patch dot = point->dot, end = anchor(point->label, dot);
    for (int i = 1; point->label.half_width > 0 && i < steps; i++)
        if (overlap(patch, (Patch){dot.x + (end.x - dot.x) * i / steps,
                                   dot.y + (end.y - dot.y) * i / steps}))
            return true;
    return false;
}

/* The front's step from one dot to the next: across, then down. */
static bool step_crosses(Patch from, Patch to, Patch patch)
{
    return overlap(patch, (Patch){(from.x + to.x) / 2, from.y, (to.x - from.x) / 2, 1}) ||
           overlap(patch, (Patch){to.x, (from.y + to.y) / 2, 1, (to.y - from.y) / 2});
}

static bool is_clear(const Point *points, int count, const Point *point, bool mind_leaders)
{
    Patch label = point->label;
    if (label.x - label.half_width < LEFT || label.x + label.half_width > WIDTH ||
        label.y - label.half_height < TOP || label.y + label.half_height > BOTTOM)
        return false;
    for (int i = 1; i < count && points[i].score->on_front; i++)
        if (step_crosses(points[i - 1].dot, points[i].dot, label))
            return false;
    for (const Point *other = points; other < points + count; other++)
        if (other != point && (overlap(label, other->dot) || overlap(label, other->label) ||
                               (mind_leaders && (leader_crosses(other, label) ||
                                                 leader_crosses(point, other->label)))))
            return false;
    return true;
}

/* Takes the nearest free place, in rings around the dot. */
static bool place_label(const Point *points, int count, Point *point, bool mind_leaders)
{
    static const double ways[][2] = {{1, 0},      {-1, 0},      {0.7, -0.7}, {0.7, 0.7},
                                     {-0.7, 0.7}, {-0.7, -0.7}, {0, -1},     {0, 1},
                                     {0.9, -0.4}, {0.9, 0.4},   {-0.9, 0.4}, {-0.9, -0.4},
                                     {0.4, -0.9}, {0.4, 0.9},   {-0.4, 0.9}, {-0.4, -0.9}};
    double half_width = (double)strlen(point->score->label) * LETTER_WIDTH / 2 + 2;
    for (int distance = DOT + 3; distance < 180; distance += 8)
        for (int i = 0; i < COUNT(ways); i++) {
            double x = ways[i][0], y = ways[i][1], side = (x > 0) - (x < 0);
            point->label = (Patch){point->dot.x + x * distance + side * half_width,
                                   point->dot.y + y * (distance + LINE_HEIGHT / 2.0), half_width,
                                   LINE_HEIGHT / 2.0};
            /* Dots often stand in a column, where a long upright line would name any of them. */
            if ((x != 0 || distance < 24) && is_clear(points, count, point, mind_leaders))
                return true;
        }
    point->label = (Patch){0};
    return false;
}

static void put_point(FILE *out, const Point *point)
{
    const Score *score = point->score;
    Patch dot = point->dot, label = point->label, end = anchor(label, dot);
    if (label.half_width > 0) {
        fprintf(out,
                "<path class=\"leader\" d=\"M%.1f %.1fL%.1f %.1f\"/>"
                "<text class=\"label\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">",
                dot.x, dot.y, end.x, end.y, label.x, label.y + 4);
        put_escaped(out, score->label);
        fputs("</text>", out);
    }
    fprintf(out, "<circle%s cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>",
            score->on_front ? " class=\"best\"" : "", dot.x, dot.y, DOT);
    put_escaped(out, score->label);
    fprintf(out, ": RMSE %.5f, ", score->rmse);
    if (!isnan(score->taps))
        fprintf(out, "%.1f taps, ", score->taps);
    fprintf(out, "%.4g MiB</title></circle>\n", score_cost(score, COST_MEMORY));
}

/* The front comes first, from left to right, and so has the first pick of places for labels. */
static int compare_points(const void *first, const void *second)
{
    const Point *a = first, *b = second;
    if (a->score->on_front != b->score->on_front)
        return a->score->on_front ? -1 : 1;
    if (a->dot.x != b->dot.x)
        return a->dot.x < b->dot.x ? -1 : 1;
    return (a->score > b->score) - (a->score < b->score);
}

/* A choice whose cost is not known has an error alone, and so is a line. */
static void put_level(FILE *out, const Score *score, const Axis *y)
{
    double height = position(y, score->rmse);
    fprintf(out,
            "<path class=\"leader\" stroke-dasharray=\"6 4\" d=\"M%d %.1fH%d\"/>"
            "<text class=\"label\" x=\"%d\" y=\"%.1f\">",
            LEFT, height, RIGHT, LEFT + 4, height - 4);
    put_escaped(out, score->label);
    fputs(" (taps not known)</text>\n", out);
}

static void put_plot(FILE *out, const Score *scores, Point *points, int total, Cost cost)
{
    double cheapest = INFINITY, dearest = 0, best = INFINITY, worst = 0;
    for (int i = 0; i < total; i++) {
        double price = score_cost(&scores[i], cost);
        cheapest = fmin(cheapest, price);
        dearest = fmax(dearest, isfinite(price) ? price : 0);
        best = fmin(best, scores[i].rmse);
        worst = fmax(worst, scores[i].rmse);
    }
    Axis x = fit_axis(fmin(cheapest, dearest), dearest, LEFT, RIGHT),
         y = fit_axis(best, worst, BOTTOM, TOP);
    put_frame(out, &x, &y, cost);
    int count = 0;
    for (const Score *score = scores; score < scores + total; score++) {
        double price = score_cost(score, cost);
        if (isfinite(price))
            points[count++] =
                (Point){score, {position(&x, price), position(&y, score->rmse), DOT, DOT}};
        else
            put_level(out, score, &y);
    }
    qsort(points, (size_t)count, sizeof *points, compare_points);

    /* Steps, since a cost between two choices buys no more than the cheaper one. */
    fputs("<path class=\"front\" d=\"", out);
    for (int i = 0; i < count && points[i].score->on_front; i++)
        fprintf(out, i ? "H%.1fV%.1f" : "M%.1f %.1f", points[i].dot.x, points[i].dot.y);
    fputs("\"/>\n", out);

    /* In a crowd, a line across a label is better than no label. */
    for (int i = 0; i < MIN(count, MAX_LABELS); i++)
        if ((count <= MAX_LABELS || points[i].score->on_front) &&
            !place_label(points, count, &points[i], true))
            place_label(points, count, &points[i], false);
    for (int i = count - 1; i >= 0; i--)
        put_point(out, &points[i]);
    fputs("</svg>\n", out);
}

bool plot_scores(const char *path, const Score *scores, int count, Cost cost, gn_error *error)
{
    char *text = NULL;
    size_t size = 0;
    Point *points = calloc((size_t)count, sizeof *points);
    FILE *out = points ? open_memstream(&text, &size) : NULL;
    if (out)
        put_plot(out, scores, points, count, cost);
    bool ok = out && fclose(out) == 0 ? file_replace(path, &(Bytes){text, size}, 1, error)
                                      : fail_memory(error);
    free(text);
    free(points);
    return ok;
}
