/* A generator's URL template. */
#include "server/generator/template.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    seed(bytes_of("http://ann:secret@127.0.0.1:8200/{key}/{level}/{x}/{y}.png?token=secret"));
    seed(bytes_of("HTTPS://[::1]?box={west},{south},{east},{north}"));
}

void fuzz(struct bytes input)
{
    struct fault err;
    char *origin = template_origin(input.data);
    require(!strpbrk(origin, "@?#{"));
    if (template_check(input.data, &err)) {
        struct tile_request request = {{LEVEL_MAX, -1, 0},
                                       {.content_key = "@other/{x}?#", .scale = SCALE_MAX}};
        char *url = template_fill(input.data, &request);
        require(template_is_url(input.data) && !strpbrk(url, "{}#"));
        require(strncmp(url, input.data, strcspn(input.data, "{")) == 0);
        free(url);
    }
    free(origin);
}
