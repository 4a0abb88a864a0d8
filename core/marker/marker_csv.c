#include "core/marker/marker_csv.h"

#include "core/base/text.h"

#include <csv.h>
#include <iconv.h>
#include <math.h>

#define SEPARATORS ",;\t"
#define DIGITS "0123456789"
/* Excel reads the separator from a first line like "sep=;". */
#define SEPARATOR_HINT "sep="
#define DATA_PREFIX "data."

enum {
    COLUMNS_MAX = 256
};

struct sheet;

/* Gives a cell's value, or NULL after failing. */
typedef json_t *cell_reader(struct sheet *sheet, char *cell);

struct column {
    char *name;
    cell_reader *read; /* This is NULL for a column without a name. */
};

/* A number's decimal mark is a point or a comma. */
struct mark_use {
    bool is_decimal;     /* Some number leaves no doubt of it. */
    size_t doubtful_row; /* This is the first row where the mark could separate thousands. */
};

struct sheet {
    char separator;
    LIST(struct column) columns;
    text_list cells; /* These are of the row at hand. */
    size_t row, most;
    bool is_after_return, has_failed;
    struct mark_use point, comma;
    double sums[2]; /* These are of the two coordinates in the rows so far. */
    json_t *markers, *rows;
    struct fault *err;
};

static json_t *refuse_cell(struct sheet *sheet, const char *cell, const char *reason)
{
    char *start = text_shorten(cell, 40);
    (void)fail(sheet->err, FAULT_INVALID, "\"%s\" %s", start, reason);
    free(start);
    return NULL;
}

static json_t *read_text(struct sheet *sheet, char *cell)
{
    (void)sheet;
    return json_string(cell);
}

/* Tells whether a number is like 1,234 or 12.345. */
static bool could_be_thousands(const char *number)
{
    number += *number == '-' || *number == '+';
    size_t before = strspn(number, DIGITS);
    return before >= 1 && before <= 3 && *number != '0' && strlen(number) == before + 4 &&
           strspn(number + before + 1, DIGITS) == 3;
}

static json_t *read_number(struct sheet *sheet, char *cell)
{
    char *plain = text_copy(cell), *mark = strpbrk(plain, ".,");
    if (mark) {
        struct mark_use *use = *mark == ',' ? &sheet->comma : &sheet->point;
        if (!could_be_thousands(plain))
            use->is_decimal = true;
        else if (!use->doubtful_row)
            use->doubtful_row = sheet->row;
        *mark = '.';
    }
    double value;
    bool is_number = text_to_numbers(plain, &value, 1);
    free(plain);
    return is_number ? json_plain_number(value)
                     : refuse_cell(sheet, cell,
                                   "is not a number; leave out units and thousands separators");
}

static json_t *read_flag(struct sheet *sheet, char *cell)
{
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return json_boolean(i % 2);
    return refuse_cell(sheet, cell, "must be true or false, yes or no, or 1 or 0");
}

static json_t *read_words(struct sheet *sheet, char *cell)
{
    (void)sheet;
    json_t *words = json_array();
    for (char *word; (word = strsep(&cell, " |" SEPARATORS));)
        if (*word)
            json_array_append_new(words, json_string(word));
    return words;
}

static json_t *read_json(struct sheet *sheet, char *cell)
{
    return json_parse(cell, strlen(cell), sheet->err);
}

static const struct {
    const char *heading, *field;
    cell_reader *read;
} known_columns[] = {
    {"id", "id", read_text},
    {"layer", "layer", read_text},
    {"group", "group", read_text},
    {"name", "name", read_text},
    {"description", "description", read_text},
    {"x", "x", read_number},
    {"y", "y", read_number},
    {"z", "z", read_number},
    {"height", "height", read_number},
    {"heading", "heading", read_number},
    {"icon", "icon", read_text},
    {"color", "color", read_text},
    {"colour", "color", read_text},
    {"targets", "targets", read_words},
    {"edge", "edge", read_flag},
    {"discoverable", "discoverable", read_flag},
    {"min_distance", "min_distance", read_number},
    {"max_distance", "max_distance", read_number},
    {"ttl", "ttl", read_number},
    {"shape", "shape", read_json},
    {"data", "data", read_json},
};

static bool has_column(const struct sheet *sheet, const char *name)
{
    list_each (column, &sheet->columns)
        if (column->read && text_equal(column->name, name))
            return true;
    return false;
}

static bool add_column(struct sheet *sheet, const char *heading)
{
    const char *name = heading;
    cell_reader *read = text_starts_with(heading, DATA_PREFIX) ? read_text : NULL;
    for (size_t i = 0; i < COUNT(known_columns); i++)
        if (strcasecmp(heading, known_columns[i].heading) == 0) {
            name = known_columns[i].field;
            read = known_columns[i].read;
        }
    if (*heading && !read)
        return refuse_cell(sheet, heading,
                           "is not a marker's field. The first row names the columns, such as "
                           "name, x and y (north); call one of your own like \"data.notes\"");
    if (read && has_column(sheet, name))
        return refuse_cell(sheet, heading, "names two columns");
    *list_add(&sheet->columns) = (struct column){text_copy(name), read};
    return true;
}

static bool read_header(struct sheet *sheet)
{
    list_each (cell, &sheet->cells)
        if (!add_column(sheet, *cell))
            return false;
    list_each (column, &sheet->columns)
        if (text_starts_with(column->name, DATA_PREFIX) && has_column(sheet, "data"))
            return refuse_cell(sheet, column->name, "cannot stand beside a column \"data\"");
    return (has_column(sheet, "x") && (has_column(sheet, "y") || has_column(sheet, "z"))) ||
           fail(sheet->err, FAULT_INVALID, "the header needs the columns x and y");
}

static bool read_cell(struct sheet *sheet, json_t *marker, size_t index)
{
    const struct column *column = &sheet->columns.items[index];
    if (!column->read)
        return fail(sheet->err, FAULT_INVALID, "column %zu has no name in the header", index + 1);
    json_t *value = column->read(sheet, sheet->cells.items[index]);
    if (!value)
        return fail_at(sheet->err, "column %s", column->name);
    if (!text_starts_with(column->name, DATA_PREFIX))
        return json_object_set_new(marker, column->name, value) == 0;
    if (!json_object_get(marker, "data"))
        json_object_set_new(marker, "data", json_object());
    json_object_set_new(json_object_get(marker, "data"), column->name + strlen(DATA_PREFIX), value);
    return true;
}

static bool names_total(const text_list *cells)
{
    static const char *const words[] = {"total", "totals", "subtotal", "grand total", "sum",
                                        "summe", "gesamt", "ergebnis", "totale",      "totaal",
                                        "somme", "suma",   "summa",    "итого"};
    bool does = false;
    list_each (cell, cells) {
        char *word = text_fold(*cell);
        word[strcspn(word, ":")] = '\0';
        for (size_t i = 0; i < COUNT(words); i++)
            does |= text_equal(word, words[i]);
        free(word);
    }
    return does;
}

/* A place may be called Total, or lie at the sum of the others. So it takes two signs of three: the
 * word, the sums, and a name or id missing that the row above has. */
static bool check_total(struct sheet *sheet, const json_t *marker)
{
    size_t count = json_array_size(sheet->markers);
    const json_t *above = json_array_get(sheet->markers, count - 2);
    const char *coordinates[] = {"x", json_object_get(marker, "z") ? "z" : "y"};
    bool has_sums = count > 2;
    for (size_t i = 0; i < COUNT(coordinates); i++) {
        double value = json_number_value(json_object_get(marker, coordinates[i]));
        has_sums &= fabs(value - sheet->sums[i]) < 0.51;
        sheet->sums[i] += value;
    }
    has_sums &= sheet->sums[0] != 0 || sheet->sums[1] != 0;
    bool lacks_name = (json_object_get(above, "name") && !json_object_get(marker, "name")) ||
                      (json_object_get(above, "id") && !json_object_get(marker, "id"));
    int signs = has_sums + lacks_name;
    return signs + (signs == 1 && names_total(&sheet->cells)) < 2 ||
           fail(sheet->err, FAULT_INVALID,
                "it looks like a sheet's \"Total\" row, and not a marker; leave it out");
}

static bool read_marker(struct sheet *sheet)
{
    if (sheet->cells.count > sheet->columns.count)
        return fail(
            sheet->err, FAULT_INVALID,
            "it has %zu cells, and the header %zu; put a cell that holds a \"%c\" in quotes",
            sheet->cells.count, sheet->columns.count, sheet->separator);
    if (json_array_size(sheet->markers) == sheet->most)
        return fail(sheet->err, FAULT_PAST_LIMIT,
                    "the limit is %zu markers; send fewer at a time, or raise limits.batch_markers",
                    sheet->most);
    json_t *marker = json_object();
    json_array_append_new(sheet->markers, marker);
    json_array_append_new(sheet->rows, json_integer((json_int_t)sheet->row));
    for (size_t i = 0; i < sheet->cells.count; i++)
        if (*sheet->cells.items[i] && !read_cell(sheet, marker, i))
            return false;
    return check_total(sheet, marker);
}

static void take_cell(void *bytes, size_t size, void *context)
{
    (void)size;
    struct sheet *sheet = context;
    if (sheet->has_failed)
        return;
    if (sheet->cells.count == COLUMNS_MAX) {
        sheet->has_failed =
            !fail(sheet->err, FAULT_PAST_LIMIT, "the limit is %d columns", COLUMNS_MAX);
        return;
    }
    char *cell = *list_add(&sheet->cells) = text_trim(bytes), *end = cell;
    for (const char *from = cell; *from; from++)
        if (!text_starts_with(from, "\r\n"))
            *end++ = *from;
    *end = '\0';
}

/* The two bytes of a CRLF each end a row, of which the second is none. */
static void take_row(int ending, void *context)
{
    struct sheet *sheet = context;
    bool is_row = sheet->cells.count || ending != '\n' || !sheet->is_after_return, is_blank = true;
    sheet->is_after_return = ending == '\r';
    list_each (cell, &sheet->cells)
        is_blank &= !**cell;
    if (!is_blank && !sheet->has_failed)
        sheet->has_failed = !(sheet->columns.count ? read_marker : read_header)(sheet);
    sheet->row += is_row && !sheet->has_failed;
    text_list_clear(&sheet->cells);
}

static bool read_rows(struct sheet *sheet, const char *text)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_delim(&parser, sheet->separator);
    csv_set_blk_size(&parser, strlen(text) + 2);
    bool is_sound =
        csv_parse(&parser, text, strlen(text), take_cell, take_row, sheet) == strlen(text) &&
        csv_fini(&parser, take_cell, take_row, sheet) == 0;
    csv_free(&parser);
    if (!is_sound && !sheet->has_failed)
        (void)fail(sheet->err, FAULT_INVALID,
                   "a quote is unmatched; put the whole cell in quotes, and double those inside");
    return (is_sound && !sheet->has_failed) || fail_at(sheet->err, "row %zu", sheet->row);
}

/* A number like 1.234 is a decimal if the file has no other mark, and either another number shows
 * that, or the mark is the usual one. */
static bool check_mark(const struct sheet *sheet, struct mark_use own, struct mark_use other,
                       bool is_usual, const char *example)
{
    bool is_alone = !other.is_decimal && !other.doubtful_row;
    return !own.doubtful_row || (is_alone && (own.is_decimal || is_usual)) ||
           fail(sheet->err, FAULT_INVALID,
                "row %zu: a number like %s could be thousands or a decimal; leave out thousands "
                "separators, or write a decimal like %s0",
                own.doubtful_row, example, example);
}

/* Spreadsheets that write decimal commas separate their cells with semicolons. */
static bool check_marks(const struct sheet *sheet)
{
    return check_mark(sheet, sheet->point, sheet->comma, sheet->separator != ';', "1.234") &&
           check_mark(sheet, sheet->comma, sheet->point, sheet->separator == ';', "1,234");
}

/* No field's name holds a separator, so the first one in the text is the file's. */
static bool read_sheet(struct sheet *sheet, const char *text)
{
    const char *separator = strpbrk(text, SEPARATORS);
    sheet->separator = *(separator ? separator : SEPARATORS);
    if (text_starts_with(text, SEPARATOR_HINT))
        text += strcspn(text, "\n") + (strchr(text, '\n') != NULL);
    return read_rows(sheet, text) && check_marks(sheet) &&
           (sheet->columns.count ||
            fail(sheet->err, FAULT_INVALID, "it is empty; it needs a header row such as name,x,y"));
}

static const char *after_mark(const char *text)
{
    return text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

static bool has_utf16_mark(const void *bytes, size_t size)
{
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

bool looks_like_csv(const void *bytes, size_t size)
{
    char *start = must(strndup(size ? bytes : "", size < 256 ? size : 256));
    const char *text = after_mark(start);
    text += strspn(text, " \t\r\n");
    bool does = *text != '[' && *text != '{' && strpbrk(text, SEPARATORS);
    free(start);
    return does || has_utf16_mark(bytes, size);
}

/* A client may not load just any of the system's converters. */
static const char *known_charset(const char *name)
{
    static const char *const names[] = {
        "UTF-8",        "UTF-16",       "UTF-16LE",     "UTF-16BE",     "US-ASCII",
        "ISO-8859-1",   "ISO-8859-15",  "macintosh",    "windows-1250", "windows-1251",
        "windows-1252", "windows-1253", "windows-1254", "windows-1257"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return names[i];
    return NULL;
}

/* Gives the text in UTF-8, or NULL after failing. */
static char *decode(const void *bytes, size_t size, const char *charset, struct fault *err)
{
    const char *name = has_utf16_mark(bytes, size) ? "UTF-16" : known_charset(charset);
    iconv_t converter = name ? iconv_open("UTF-8", name) : NULL;
    if (!name || (intptr_t)converter == -1) {
        fault_set(err, FAULT_INVALID, "its charset is unknown; save the sheet as \"CSV UTF-8\"");
        return NULL;
    }
    size_t room = 3 * size;
    char *text = must(malloc(room + 1)), *in = (char *)bytes, *out = text;
    bool is_whole = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *out = '\0';
    if (is_whole && text + strlen(text) == out && text_is_utf8(text))
        return text;
    free(text);
    fault_set(err, FAULT_INVALID,
              "it is not %s; save the sheet as \"CSV UTF-8\", or name its encoding, as in "
              "\"Content-Type: text/csv; charset=windows-1252\"",
              name);
    return NULL;
}

json_t *markers_from_csv(const void *bytes, size_t size, const char *charset, size_t most,
                         json_t **rows, struct fault *err)
{
    struct sheet sheet = {
        .row = 1, .most = most, .markers = json_array(), .rows = json_array(), .err = err};
    char *text = decode(bytes, size, charset, err);
    bool ok = text && read_sheet(&sheet, after_mark(text));
    free(text);
    list_each (column, &sheet.columns)
        free(column->name);
    free(sheet.columns.items);
    text_list_clear(&sheet.cells);
    if (ok) {
        *rows = sheet.rows;
        return sheet.markers;
    }
    json_decref(sheet.markers);
    json_decref(sheet.rows);
    return NULL;
}
