/* The colony's host. The rules are in game.ntl: this only ticks them and prints what happens. A
 * call that fails has told why on stderr, so a status is all that is passed up. */
#include "game.h"
#include "mods.h"
#include "options.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double clock_seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static ntl_status run_ticks(ntl_gateway *gateway, const options *given)
{
    ntl_status status = NTL_OK;
    pace taken = {0};
    for (; status == NTL_OK && taken.ticks < given->ticks; taken.ticks++) {
        double start = clock_seconds();
        status = ntl_tick(gateway, Colony_TickSeconds);
        double seconds = clock_seconds() - start;
        taken.seconds += seconds;
        taken.longest = seconds > taken.longest ? seconds : taken.longest;
        report_events(gateway);
    }
    if (given->is_timed) {
        report_pace(taken);
    }
    return status;
}

static ntl_status play(ntl_gateway *gateway, const options *given)
{
    ntl_status status = given->load
                            ? ntl_load(gateway, given->load)
                            : Colony_send_Found(gateway, ntl_spawn(gateway, Colony_Genesis_id),
                                                &(Colony_Found){(int32_t)given->creatures});
    if (status == NTL_OK) {
        status = run_ticks(gateway, given);
    }
    if (status == NTL_OK && given->ticks) {
        report_map(ntl_latest_frame(gateway));
        report_census(gateway);
    }
    return status == NTL_OK && given->save ? ntl_save(gateway, given->save) : status;
}

int main(int argument_count, char **arguments)
{
    options given;
    int exit_status;
    if (!options_read(&given, argument_count, arguments, &exit_status)) {
        return exit_status;
    }
    const ntl_schema *schema =
        given.mods[0] ? mods_open(&Colony_schema, given.mods) : &Colony_schema;
    ntl_world_desc desc = {.schema = schema, .seed = given.seed, .threading = NTL_INLINE};
    ntl_world *world = schema ? ntl_world_create(&desc) : NULL;
    ntl_status status = world ? play(ntl_world_gateway(world), &given) : NTL_FAILED;
    ntl_world_destroy(world);
    ntl_schema_close(schema);
    return status == NTL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
