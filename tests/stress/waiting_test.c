/* Plays errands.ntl at random beside a model that searches one array, and fails at the first step
 * that differs. The world is saved, loaded and reloaded on the way. */
#include "errands.h"
#include "support/ledger.h"
#include "support/require.h"

#include <ntl/waiting.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORKERS = 6,
    MOST_PENDING = 1024,
    TITLE_LENGTH = 27
};

#define NEVER UINT64_MAX

/* A run, or with no plan a timer that carries `sum`. Time is in quarters of a second. */
typedef struct pending {
    size_t worker;
    uint64_t plan, rest, sum, due;
} pending;

typedef struct game {
    ntl_gateway *gateway;
    ntl_entity workers[WORKERS];
    uint64_t random;
    /* The model. What has waited longest is first. */
    pending items[MOST_PENDING];
    size_t count;
    uint64_t now, history, stretches;
} game;

static uint64_t below(game *self, uint64_t limit)
{
    self->random = self->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (self->random >> 33) % limit;
}

static void push(game *self, pending item)
{
    REQUIRE(self->count < MOST_PENDING);
    self->items[self->count++] = item;
}

static pending take(game *self, size_t index)
{
    pending item = self->items[index];
    for (self->count--; index < self->count; index++) {
        self->items[index] = self->items[index + 1];
    }
    return item;
}

static void begin_wait(game *self, pending run)
{
    if (run.rest) {
        run.due = run.rest % 16 / 4 == 1 ? NEVER : self->now + run.rest % 4 + 1;
        push(self, run);
    }
}

static void go_on(game *self, pending run, uint64_t number)
{
    run.sum += number;
    run.rest /= 16;
    self->history = self->history * 31 + run.plan + run.sum + TITLE_LENGTH;
    self->stretches++;
    begin_wait(self, run);
}

static void ping(game *self, size_t worker, uint64_t number)
{
    for (size_t left = self->count, i = 0; left; left--) {
        if (self->items[i].worker == worker && self->items[i].rest % 16 >= 4) {
            go_on(self, take(self, i), number);
        } else {
            i++;
        }
    }
}

static void tick(game *self)
{
    self->now++;
    for (size_t i = 0; i < self->count;) {
        if (self->items[i].due > self->now) {
            i++;
            continue;
        }
        pending item = take(self, i);
        if (item.plan) {
            go_on(self, item, 1);
        } else {
            ping(self, item.worker, item.sum);
        }
        i = 0;
    }
}

static uint64_t drop(game *self, size_t worker, bool timers_too)
{
    size_t before = self->count;
    for (size_t i = self->count; i--;) {
        if (self->items[i].worker == worker && (timers_too || self->items[i].plan)) {
            take(self, i);
        }
    }
    return before - self->count;
}

static void play(game *self)
{
    size_t worker = below(self, WORKERS);
    ntl_entity entity = self->workers[worker];
    uint64_t choice = below(self, 100);
    uint64_t number = below(self, 1 << 24) + 1;
    if (choice < 35) {
        Errands_Start start = Errands_Start_default;
        start.Plan = (int64_t)number;
        Errands_send_Start(self->gateway, entity, &start);
        begin_wait(self, (pending){worker, .plan = number, .rest = number});
    } else if (choice < 55) {
        Errands_send_Ping(self->gateway, entity, &(Errands_Ping){(int64_t)number});
        ping(self, worker, number);
    } else if (choice < 65) {
        uint64_t delay = number % 4 + 1;
        Errands_send_Later(self->gateway, entity,
                           &(Errands_Later){(int64_t)number, (double)delay / 4});
        push(self, (pending){worker, .sum = number, .due = self->now + delay});
    } else if (choice < 95) {
        ntl_tick(self->gateway, 0.25);
        tick(self);
    } else if (choice < 97) {
        Errands_send_Halt(self->gateway, entity, NULL);
        self->history = self->history * 31 + drop(self, worker, false);
    } else if (choice < 99) {
        ntl_remove(self->gateway, entity, Errands_Runner_id);
        Errands_add_Runner(self->gateway, entity, NULL);
        drop(self, worker, false);
    } else {
        ntl_destroy(self->gateway, entity);
        self->workers[worker] = ntl_spawn(self->gateway, Errands_Worker_id);
        drop(self, worker, true);
    }
}

static void interfere(const game *self, uint64_t choice)
{
    ntl_buffer save;
    if (choice < 20) {
        REQUIRE(ntl_save_memory(self->gateway, &save) == NTL_OK);
        REQUIRE(ntl_load_memory(self->gateway, save.data, save.size) == NTL_OK);
        ntl_buffer_free(&save);
    } else if (choice < 24) {
        ntl_reload_desc edit = {.path = choice % 2 ? EDITED_PATH : BUILT_PATH};
        REQUIRE(ntl_reload_with(self->gateway, &edit) == NTL_OK);
    }
}

static void compare(ntl_context *context, void *data)
{
    const game *self = data;
    size_t counts[WORKERS] = {0};
    for (size_t i = 0; i < self->count; i++) {
        counts[self->items[i].worker] += self->items[i].plan != 0;
    }
    for (size_t i = 0; i < WORKERS; i++) {
        REQUIRE(ntl_context_runs(context, self->workers[i], NULL, 0) == counts[i]);
    }
    REQUIRE((uint64_t)Errands_context_globals(context)->History == self->history);
}

static void forbid_problems(void *user, const ntl_log_entry *entry)
{
    (void)user;
    fprintf(stderr, "%s\n", entry->summary);
    abort();
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: stress_waiting STEPS SEED\n", stderr);
        return 2;
    }
    uint64_t steps = strtoull(arguments[1], NULL, 10);
    game self = {.random = strtoull(arguments[2], NULL, 10)};
    ledger accounts = {0};
    ntl_world *world = ntl_world_create(&(ntl_world_desc){.schema = &Errands_schema,
                                                          .threading = NTL_INLINE,
                                                          .allocator = ledger_allocator(&accounts),
                                                          .log = forbid_problems});
    REQUIRE(world);
    self.gateway = ntl_world_gateway(world);
    for (size_t i = 0; i < WORKERS; i++) {
        self.workers[i] = ntl_spawn(self.gateway, Errands_Worker_id);
    }
    for (uint64_t step = 0; step < steps; step++) {
        interfere(&self, below(&self, 2000));
        play(&self);
        REQUIRE(ntl_call(self.gateway, compare, &self) == NTL_OK);
    }
    ntl_world_destroy(world);
    REQUIRE(accounts.bytes == 0);
    printf("the world agrees with the model after %" PRIu64 " stretches\n", self.stretches);
    return self.stretches > steps / 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
