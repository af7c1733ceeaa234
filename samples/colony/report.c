#include "report.h"

#include "game.h"

#include <inttypes.h>
#include <stdio.h>

void report_events(ntl_gateway *gateway)
{
    for (ntl_event event; ntl_poll(gateway, &event);) {
        const Colony_Told *told = Colony_as_Told(&event);
        if (told) {
            int seconds = (int)((double)event.tick * Colony_TickSeconds);
            printf("%2d:%02d  %s\n", seconds / 60, seconds % 60, told->Text.bytes);
        }
    }
}

void report_map(const ntl_frame *frame)
{
    const Colony_globals *globals = Colony_frame_globals(frame);
    char rows[Colony_DistrictHeight][Colony_DistrictWidth + 1] = {0};
    for (int y = 0; y < Colony_DistrictHeight && y < globals->Height; y++) {
        for (int x = 0; x < Colony_DistrictWidth && x < globals->Width; x++) {
            Colony_Ground ground = globals->Tiles.items[y * globals->Width + x];
            /* A mod may have added one. */
            const char *glyph = ground <= Colony_Ground_Wall ? Colony_Terrains[ground].Glyph : "?";
            rows[y][x] = *glyph;
        }
    }
    size_t count;
    const Colony_Sights *sights = Colony_view_Sights(frame, &count);
    for (const Colony_Sights *seen = sights; seen < sights + count; seen++) {
        ntl_vec2 at = seen->Place.Position;
        if (at.x >= 0 && at.x < Colony_DistrictWidth && at.y >= 0 && at.y < Colony_DistrictHeight) {
            rows[(int)at.y][(int)at.x] = *seen->Look.Glyph;
        }
    }
    printf("\n");
    for (int y = 0; y < Colony_DistrictHeight; y++) {
        printf("%s\n", rows[y]);
    }
}

static void print_census(ntl_context *context, void *data)
{
    size_t living = 0;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Colony_Worker_id}, 1);
    while (ntl_query_next_run(&query)) {
        living += query.count;
    }
    printf("\n%zu creatures live. The dead:", living);
    const Colony_globals *globals = data;
    for (uint32_t i = 0; i < globals->Deaths.count; i++) {
        printf("%s %" PRId32 " %s", i ? "," : "", globals->Deaths.entries[i].value,
               ntl_name_of(ntl_context_schema(context), globals->Deaths.entries[i].key));
    }
    printf("%s.\n", globals->Deaths.count ? "" : " none");
}

void report_census(ntl_gateway *gateway)
{
    Colony_globals globals;
    if (ntl_read_globals(gateway, &globals, sizeof globals) == NTL_OK) {
        ntl_inspect(gateway, print_census, &globals);
    }
}

void report_pace(pace taken)
{
    if (taken.ticks) {
        printf("\nA tick took %.2f ms on average, and %.2f ms at most.\n",
               taken.seconds / (double)taken.ticks * 1e3, taken.longest * 1e3);
    }
}
