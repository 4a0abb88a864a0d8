/* Markers as CSV. Each that is read has a row, and goes on to a marker's own checks. */
#include "core/marker/marker_csv.h"

#include "core/marker/marker.h"
#include "tests/fuzz/fuzz.h"

enum {
    MOST = 50
};

void fuzz_begin(void)
{
    seed(bytes_of(
        "\xef\xbb\xbfName;X;Y;edge;data.note;\r\n\"a;\"\"b\"\"\r\nc\";1,5;-2;yes;n;\r\n;;\r\n"));
    seed(bytes_of("id,layer,x,y,shape,targets,data\na,l,1.250,\"2,5\",\"{\"\"circle\"\":2}\",map "
                  "compass,[1]"));
    seed(bytes_of("sep=\t\nx\ty\tcolour\n1e3\t0\t#fc0\n"));
}

void fuzz(struct bytes input)
{
    struct fault err;
    json_t *rows = NULL,
           *markers = markers_from_csv(input.data, input.size, "UTF-8", MOST, &rows, &err);
    (void)looks_like_csv(input.data, input.size);
    require(!markers == !rows);
    require(markers || *err.message);
    require(json_array_size(markers) == json_array_size(rows) && json_array_size(rows) <= MOST);
    json_int_t last_row = 1;
    for (size_t i = 0; i < json_array_size(markers); i++) {
        require(json_integer_value(json_array_get(rows, i)) > last_row);
        last_row = json_integer_value(json_array_get(rows, i));
        marker_release(marker_new(json_array_get(markers, i), &err));
    }
    json_decref(markers);
    json_decref(rows);
}
