/* The input is the JSON of an Aseprite sheet. */
#include "fuzz.h"
#include "sdl/picture/aseprite.h"

#include <math.h>
#include <string.h>

static void check_tag(const ntl_aseprite *sheet, const ntl_aseprite_tag *tag)
{
    REQUIRE(tag->from >= 0 && tag->from <= tag->to && (size_t)tag->to < sheet->frame_count);
    REQUIRE(ntl_aseprite_find(sheet, tag->name) <= tag);
    double seconds = ntl_aseprite_seconds(sheet, tag);
    REQUIRE(seconds > 0 && isfinite(seconds));
    const ntl_aseprite_frame *from = &sheet->frames[tag->from];
    const ntl_aseprite_frame *to = &sheet->frames[tag->to];
    REQUIRE(ntl_aseprite_frame_at(sheet, tag, 0) == (tag->reverses ? to : from));
    REQUIRE(tag->bounces ||
            ntl_aseprite_frame_at(sheet, tag, seconds) == (tag->reverses ? from : to));
    const double shares[] = {-1, 0.25, 0.5, 0.75, 1, INFINITY, NAN};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        const ntl_aseprite_frame *frame = ntl_aseprite_frame_at(sheet, tag, shares[i] * seconds);
        REQUIRE(frame >= from && frame <= to);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ntl_aseprite sheet;
    char mistake[NTL_ASEPRITE_MISTAKE_BYTES] = "";
    bool is_read = ntl_aseprite_read(&sheet, data, size, mistake);
    REQUIRE(is_read == !mistake[0] && !strchr(mistake, '\n'));
    REQUIRE(is_read == (sheet.frame_count > 0) && is_read == (sheet.tag_count > 0));
    REQUIRE(sheet.frame_count <= NTL_ASEPRITE_MOST_FRAMES);
    for (size_t i = 0; i < sheet.tag_count; i++) {
        check_tag(&sheet, &sheet.tags[i]);
    }
    ntl_aseprite_free(&sheet);
    return 0;
}
