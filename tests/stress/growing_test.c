/* Changes lists, strings and maps at random, in a world and in plain arrays, with teardowns, saves
 * and reloads between. It compares the two all along, and in the end replays the recording. */
#include "differential/random.h"
#include "hoard.h"
#include "support/ledger.h"
#include "support/require.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MISERS = 24,
    WORDS = 40,
    MOST_NUMBERS = 200,
    MOST_TEXT = 300,
    MOST_PARCELS = 256,
    WORD_BYTES = 16
};

/* A key is an entity or the number of a word. */
typedef struct model_map {
    size_t count;
    struct {
        uint64_t key;
        int32_t value;
    } entries[WORDS];
} model_map;

typedef struct goods {
    size_t number_count;
    int32_t numbers[MOST_NUMBERS];
    char text[MOST_TEXT + WORD_BYTES];
    model_map likes;
    model_map words;
} goods;

typedef struct miser {
    ntl_entity entity;
    goods own;
    goods kept;
    bool has_kept;
} miser;

typedef struct parcel {
    ntl_entity entity;
    int ticks_left;
    goods inside;
} parcel;

typedef struct game {
    ntl_world *world;
    ntl_gateway *gateway;
    ledger accounts;
    uint64_t random;
    bool is_edited;
    miser misers[MISERS];
    goods common;
    parcel parcels[MOST_PARCELS];
    size_t parcel_count;
} game;

static uint32_t roll(game *self, size_t count)
{
    return random_below(&self->random, count);
}

static const char *spell(uint64_t word, char text[WORD_BYTES])
{
    snprintf(text, WORD_BYTES, "%.*s%d", (int)(word % 12), "abcdefghijkl", (int)word);
    return text;
}

static size_t position_of(const model_map *map, uint64_t key)
{
    size_t at = 0;
    while (at < map->count && map->entries[at].key != key) {
        at++;
    }
    return at;
}

static void put(model_map *map, uint64_t key, int32_t value)
{
    size_t at = position_of(map, key);
    map->count += at == map->count;
    map->entries[at].key = key;
    map->entries[at].value = value;
}

static void erase(model_map *map, uint64_t key)
{
    size_t at = position_of(map, key);
    if (at < map->count) {
        memmove(map->entries + at, map->entries + at + 1,
                (--map->count - at) * sizeof *map->entries);
    }
}

static void change_numbers(goods *own, int32_t number, bool inserts)
{
    if (inserts || own->number_count) {
        size_t at = (size_t)number % (own->number_count + inserts);
        size_t later = own->number_count - at - !inserts;
        memmove(own->numbers + at + inserts, own->numbers + at + !inserts, later * sizeof number);
        own->numbers[at] = inserts ? number : own->numbers[at];
        own->number_count = at + later + inserts;
    }
}

static void write_word(goods *own, int32_t number, const char *word)
{
    size_t length = strlen(own->text);
    size_t cut = (size_t)number % 4 < length ? (size_t)number % 4 : length;
    memmove(own->text, own->text + cut, length - cut);
    memcpy(own->text + length - cut, word, strlen(word) + 1);
}

static void act_in_model(game *self, miser *actor, const miser *other, const Hoard_Act *act,
                         uint64_t word)
{
    goods *own = &actor->own;
    goods before = *own;
    switch (act->What) {
    case Hoard_Deed_Insert:
    case Hoard_Deed_Remove:
        change_numbers(own, act->Number, act->What == Hoard_Deed_Insert);
        break;
    case Hoard_Deed_Write:
        write_word(own, act->Number, act->Word.bytes);
        break;
    case Hoard_Deed_Like:
        put(&own->likes, other->entity, act->Number);
        break;
    case Hoard_Deed_Forget:
        erase(&own->likes, other->entity);
        break;
    case Hoard_Deed_Name:
        put(&own->words, word, act->Number);
        break;
    case Hoard_Deed_Unname:
        erase(&own->words, word);
        break;
    case Hoard_Deed_Prune:
        for (size_t i = 0; i < before.likes.count; i++) {
            if (before.likes.entries[i].value % 4 == act->Number % 4) {
                erase(&own->likes, before.likes.entries[i].key);
            }
        }
        break;
    case Hoard_Deed_Take:
        memmove(own, &other->own, sizeof *own);
        break;
    case Hoard_Deed_Mail:
        self->parcels[self->parcel_count++] = (parcel){other->entity, act->Number % 3 + 1, before};
        break;
    case Hoard_Deed_Keep:
        actor->kept = before;
        actor->has_kept = true;
        break;
    case Hoard_Deed_Open:
        *own = actor->has_kept ? actor->kept : before;
        break;
    default:
        *own = self->common;
        self->common = before;
    }
}

static void act(game *self)
{
    static const int32_t growing[] = {Hoard_Deed_Insert, Hoard_Deed_Write, Hoard_Deed_Like,
                                      Hoard_Deed_Name};
    miser *actor = &self->misers[roll(self, roll(self, 2) ? 3 : MISERS)];
    const miser *other = &self->misers[roll(self, MISERS)];
    uint64_t word = roll(self, WORDS);
    char text[WORD_BYTES];
    Hoard_Act act = {.Other = other->entity, .Number = (int32_t)roll(self, 1000)};
    act.Word = (ntl_text){(uint32_t)strlen(spell(word, text)), .bytes = text};
    act.What = roll(self, 4) ? growing[roll(self, 4)] : (int32_t)roll(self, Hoard_Deed_Share + 1);
    if (actor->own.number_count == MOST_NUMBERS || strlen(actor->own.text) >= MOST_TEXT) {
        act.What = Hoard_Deed_Take;
    } else if (self->parcel_count == MOST_PARCELS) {
        return;
    }
    REQUIRE(Hoard_send_Act(self->gateway, actor->entity, &act) == NTL_OK);
    act_in_model(self, actor, other, &act, word);
}

/* Every other one has its Bag as an added component. */
static void replace(game *self, miser *gone)
{
    ntl_entity old = gone->entity;
    if (old) {
        REQUIRE(ntl_destroy(self->gateway, old) == NTL_OK);
    }
    ntl_id prototype = roll(self, 2) ? Hoard_Miser_id : NTL_FIRST_PROTOTYPE;
    *gone = (miser){.entity = ntl_spawn_with(self->gateway, prototype,
                                             &(ntl_initializer){.component = Hoard_Bag_id}, 1)};
    erase(&self->common.likes, old);
    for (size_t i = 0; i < MISERS; i++) {
        erase(&self->misers[i].own.likes, old);
        erase(&self->misers[i].kept.likes, old);
    }
    for (size_t i = 0; i < self->parcel_count; i++) {
        erase(&self->parcels[i].inside.likes, old);
    }
}

static void tick(game *self)
{
    REQUIRE(ntl_tick(self->gateway, 1) == NTL_OK);
    size_t left = 0;
    for (parcel *own = self->parcels; own < self->parcels + self->parcel_count; own++) {
        if (--own->ticks_left) {
            memmove(&self->parcels[left++], own, sizeof *own);
            continue;
        }
        for (size_t i = 0; i < MISERS; i++) {
            if (self->misers[i].entity == own->entity) {
                self->misers[i].own = own->inside;
            }
        }
    }
    self->parcel_count = left;
}

static uint64_t hash_of(const game *self)
{
    uint64_t hash;
    REQUIRE(ntl_state_hash(self->gateway, &hash) == NTL_OK);
    return hash;
}

static void save_or_reload(game *self)
{
    uint64_t hash = hash_of(self);
    if (roll(self, 4)) {
        ntl_buffer save;
        REQUIRE(ntl_save_memory(self->gateway, &save) == NTL_OK);
        REQUIRE(ntl_load_memory(self->gateway, save.data, save.size) == NTL_OK);
        ntl_buffer_free(&save);
    } else {
        self->is_edited = !self->is_edited;
        REQUIRE(ntl_reload(self->gateway, self->is_edited ? EDITED_LUA : FIRST_LUA) == NTL_OK);
    }
    REQUIRE(hash_of(self) == hash);
}

static void compare_goods(const Hoard_Goods *real, const goods *model)
{
    REQUIRE(real->Numbers.count == model->number_count);
    for (size_t i = 0; i < model->number_count; i++) {
        REQUIRE(real->Numbers.items[i] == model->numbers[i]);
    }
    REQUIRE(strcmp(ntl_text_of(&real->Text), model->text) == 0);
    REQUIRE(real->Likes.count == model->likes.count);
    for (size_t i = 0; i < model->likes.count; i++) {
        REQUIRE(real->Likes.entries[i].key == model->likes.entries[i].key);
        REQUIRE(real->Likes.entries[i].value == model->likes.entries[i].value);
    }
    REQUIRE(real->Words.count == model->words.count);
    for (size_t i = 0; i < model->words.count; i++) {
        char text[WORD_BYTES];
        REQUIRE(strcmp(ntl_text_of(&real->Words.entries[i].key),
                       spell(model->words.entries[i].key, text)) == 0);
        REQUIRE(real->Words.entries[i].value == model->words.entries[i].value);
    }
}

static void compare(const game *self, const miser *one)
{
    Hoard_Bag bag;
    REQUIRE(Hoard_read_Bag(self->gateway, one->entity, &bag) == NTL_OK);
    compare_goods(&bag.Own, &one->own);
    REQUIRE(bag.Kept.id == (one->has_kept ? Hoard_Parcel_id : 0));
    if (one->has_kept) {
        compare_goods(&((const Hoard_Parcel *)bag.Kept.value)->Inside, &one->kept);
    }
    Hoard_globals globals;
    REQUIRE(ntl_read_globals(self->gateway, &globals, sizeof globals) == NTL_OK);
    compare_goods(&globals.Common, &self->common);
}

static void forbid_errors(void *user, const ntl_log_entry *entry)
{
    (void)user;
    if (entry->level == NTL_LOG_ERROR || entry->level == NTL_LOG_FAULT) {
        fail_requirement(__FILE__, __LINE__, entry->summary);
    }
}

static void open_world(game *self)
{
    self->world = ntl_world_create(&(ntl_world_desc){.schema = &Hoard_schema,
                                                     .threading = NTL_INLINE,
                                                     .allocator = ledger_allocator(&self->accounts),
                                                     .log = forbid_errors});
    REQUIRE(self->world);
    self->gateway = ntl_world_gateway(self->world);
}

static void close_world(game *self)
{
    ntl_world_destroy(self->world);
    REQUIRE(self->accounts.bytes == 0);
}

static bool append(void *log, const void *data, size_t size)
{
    void *room = ntl_buffer_extend(log, size);
    return room && memcpy(room, data, size);
}

static void replay(game *self, const ntl_buffer *log)
{
    uint64_t hash = hash_of(self);
    close_world(self);
    open_world(self);
    ntl_playback *playback;
    ntl_playback_desc desc = {.data = log->data, .size = log->size};
    REQUIRE(ntl_playback_open(self->gateway, &desc, &playback) == NTL_OK);
    REQUIRE(ntl_playback_advance(playback, UINT64_MAX, NULL) == NTL_OK);
    ntl_playback_close(playback);
    REQUIRE(hash_of(self) == hash);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: stress_growing OPERATIONS SEED\n", stderr);
        return 2;
    }
    uint64_t operations = strtoull(arguments[1], NULL, 10);
    game *self = calloc(1, sizeof *self);
    REQUIRE(self);
    self->random = strtoull(arguments[2], NULL, 10);
    open_world(self);
    ntl_buffer log = {0};
    REQUIRE(ntl_record_with(self->gateway, &(ntl_record_desc){.write = append, .user = &log}) ==
            NTL_OK);
    for (size_t i = 0; i < MISERS; i++) {
        replace(self, &self->misers[i]);
    }
    for (uint64_t done = 0; done < operations; done++) {
        uint32_t choice = roll(self, 400);
        if (!choice) {
            save_or_reload(self);
        } else if (choice < 8) {
            replace(self, &self->misers[roll(self, MISERS)]);
        } else if (choice < 16) {
            tick(self);
        } else {
            act(self);
        }
        /* Not all each time, since a read may close the gaps that a save should meet. */
        if (!roll(self, 4)) {
            compare(self, &self->misers[roll(self, MISERS)]);
        }
    }
    for (size_t i = 0; i < MISERS; i++) {
        compare(self, &self->misers[i]);
    }
    REQUIRE(ntl_record_stop(self->gateway) == NTL_OK);
    replay(self, &log);
    printf("the world agrees with the model after %" PRIu64 " operations\n", operations);
    close_world(self);
    ntl_buffer_free(&log);
    free(self);
    return EXIT_SUCCESS;
}
