#include "core/minimap/svg_path.h"

#include "core/geo/view.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define NUMBER_MAX 1000

static const char commands[] = "mlhvcsaz";
static const int argument_counts[] = {2, 2, 1, 1, 6, 4, 7, 0};

struct pen {
    cairo_t *cairo;
    struct point at, start;
    struct point control; /* This is the last curve's second control point, or else `at`. */
};

/* SVG gives an arc's ends, and cairo wants its centre. The ellipse is first scaled to a unit
 * circle. `arguments` are the radii, the turn, and the flags for the larger arc and for clockwise.
 */
static bool trace_arc(struct pen *pen, const double *arguments, struct point to)
{
    struct point radii = {arguments[0], arguments[1]};
    if (radii.x < 0.01 || radii.y < 0.01 || arguments[2])
        return false;
    struct point half = {(to.x - pen->at.x) / 2 / radii.x, (to.y - pen->at.y) / 2 / radii.y};
    double length = hypot(half.x, half.y), radius = fmax(1, length);
    if (length < 1e-9)
        return true;
    double side = !arguments[3] == !arguments[4] ? -1 : 1;
    double offset = side * sqrt(radius * radius - length * length) / length;
    struct point centre = {half.x - offset * half.y, half.y + offset * half.x};
    cairo_save(pen->cairo);
    cairo_translate(pen->cairo, pen->at.x, pen->at.y);
    cairo_scale(pen->cairo, radii.x, radii.y);
    (arguments[4] ? cairo_arc : cairo_arc_negative)(
        pen->cairo, centre.x, centre.y, radius, atan2(-centre.y, -centre.x),
        atan2(2 * half.y - centre.y, 2 * half.x - centre.x));
    cairo_restore(pen->cairo);
    return true;
}

static bool trace(struct pen *pen, int command, const double *arguments, int count)
{
    int kind = tolower(command);
    struct point at = pen->at, to = pen->start, origin = islower(command) ? at : (struct point){0};
    if (count > 1)
        to = (struct point){origin.x + arguments[count - 2], origin.y + arguments[count - 1]};
    else if (count)
        to = kind == 'h' ? (struct point){origin.x + *arguments, at.y}
                         : (struct point){at.x, origin.y + *arguments};
    struct point control = to;
    if (kind == 'c' || kind == 's') {
        struct point first =
            kind == 'c' ? (struct point){origin.x + arguments[0], origin.y + arguments[1]}
                        : (struct point){2 * at.x - pen->control.x, 2 * at.y - pen->control.y};
        control = (struct point){origin.x + arguments[count - 4], origin.y + arguments[count - 3]};
        cairo_curve_to(pen->cairo, first.x, first.y, control.x, control.y, to.x, to.y);
    } else if (kind == 'z')
        cairo_close_path(pen->cairo);
    else if (kind != 'a')
        (kind == 'm' ? cairo_move_to : cairo_line_to)(pen->cairo, to.x, to.y);
    else if (!trace_arc(pen, arguments, to))
        return false;
    *pen = (struct pen){pen->cairo, to, kind == 'm' ? to : pen->start, control};
    return true;
}

static bool read_numbers(const char **text, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        *text += strspn(*text, " ,");
        numbers[i] = strtod(*text, &end);
        if (end == *text || !(fabs(numbers[i]) <= NUMBER_MAX))
            return false;
        *text = end;
    }
    return true;
}

bool svg_path_trace(cairo_t *cairo, const char *path)
{
    struct pen pen = {.cairo = cairo};
    int command = 0;
    while (*(path += strspn(path, " ,"))) {
        /* Numbers alone repeat the last command, and after a move they are lines. */
        if (isalpha((unsigned char)*path))
            command = (unsigned char)*path++;
        else if (tolower(command) == 'm')
            command += 'l' - 'm';
        else if (!command || tolower(command) == 'z')
            return false;
        const char *known = strchr(commands, tolower(command));
        int count = known ? argument_counts[known - commands] : 0;
        double arguments[7] = {0};
        if (!known || !read_numbers(&path, arguments, count) ||
            !trace(&pen, command, arguments, count))
            return false;
    }
    return true;
}
