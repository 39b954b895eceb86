/* Saves and loads the clock, the input and pending effects (the WRLD section), and the pools'
 * generations and free lists (the POOL section). */
#include "archive.h"
#include "core/state/input_words.h"
#include "core/world/step.h"

/* A slot is retired when its generations run out. Each change of scene makes a group and cannot
 * fail, so no group's slot may be near that point. */
#define MAX_GROUP_GENERATION 0xF0000000U

static void serialize_waiting_effects(tk_archive *archive) {
    tk_world *world = archive->world;
    uint32_t count =
        tk_serialize_count(archive, (size_t)(world->effect_count - world->effects_shown));
    if (count > world->max_effects + 1U) /* with the spare place for a save request */ {
        tk_archive_refuse(archive, TK_ERR_CAPACITY, "the save needs %u; raise max_effects",
                          (unsigned)count);
        return;
    }
    world->effect_count = (tk_ref)(world->effects_shown + count);
    for (uint32_t i = world->effects_shown; i < world->effect_count; i++) {
        tk_archive_u32(archive, &world->effects[i].at);
        tk_archive_i32(archive, &world->effects[i].kind);
        tk_archive_i32(archive, &world->effects[i].value);
    }
}

/* A world with another period starts its first one afresh. */
static void serialize_settling(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_live *live = &world->live;
    bool same_period = false;
    uint32_t since = 0;
    if (archive->format_version >= 2) {
        since = tk_serialize(archive, live->now - live->settled_at);
        uint32_t num = tk_serialize(archive, world->settle_every.num);
        if (num) {
            same_period =
                tk_serialize(archive, world->settle_every.den) == world->settle_every.den &&
                num == world->settle_every.num;
            live->next_settling =
                live->now + tk_serialize(archive, live->next_settling - live->now);
            tk_archive_u32(archive, &live->settle_phase);
        }
    }
    live->settled_at = live->now - since;
    if (same_period) {
        (void)tk_archive_check(archive,
                               live->settle_phase < world->settle_period.den &&
                                   live->next_settling - live->now <=
                                       world->settle_period.whole + 1,
                               "time of settling");
    } else if (archive->loading) {
        live->settle_phase = 0;
        tk_plan_settling(world);
    }
}

/* It ends the section, and is there only if some of it is not zero. */
static void serialize_extra_input(tk_archive *archive) {
    tk_world *world = archive->world;
    if (archive->loading) {
        tk_fill(world->extra_input, 0, tk_extra_input_count(world) * sizeof(uint32_t));
    }
    uint32_t count = (uint32_t)tk_extra_input_in_use(world);
    if (archive->loading ? archive->format_version < 2 || !archive->in.left : !count) {
        return;
    }
    count = tk_serialize_up_to(archive, count, (TK_MAX_INPUT_WORDS - 1) * TK_PLAYER_COUNT,
                               "count of input words");
    size_t words = 1 + (count + TK_PLAYER_COUNT - 1) / TK_PLAYER_COUNT;
    if (tk_archive_check_room(archive, words, tk_input_word_count(world), "input_words")) {
        for (uint32_t i = 0; i < count; i++) {
            tk_archive_u32(archive, &world->extra_input[i]);
        }
        world->live.input_changed = true;
    }
}

void tk_serialize_world(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_live *live = &world->live;
    if (live->jiffies_owed || (live->request_count && !tk_settles_on_period(world))) {
        tk_cannot_save(archive, "is in a step that a runaway cut short", "");
    }
    bool same_frame = tk_serialize(archive, world->frame.num) == world->frame.num;
    same_frame &= tk_serialize(archive, world->frame.den) == world->frame.den;
    uint32_t phase = tk_serialize(archive, live->frame_phase);
    live->frame_phase = same_frame ? phase : 0;
    (void)tk_archive_check(archive, live->frame_phase < world->frame_period.den,
                           "fraction of a jiffy");
    tk_archive_u32(archive, &live->now);
    tk_archive_u32(archive, &live->clock_zero);
    tk_archive_u32(archive, &live->frame);
    tk_archive_u32(archive, &live->armings);
    live->spawns = tk_serialize_age(archive, live->spawns);
    tk_archive_u32(archive, &live->notes);
    for (size_t i = 0; i < sizeof live->random / sizeof *live->random; i++) {
        tk_archive_u32(archive, &live->random[i]);
    }
    for (size_t i = 0; i < TK_PLAYER_COUNT; i++) {
        tk_archive_u32(archive, &live->input[i]);
        tk_archive_u32(archive, &live->old_input[i]);
        live->input_changed |= live->input[i] != live->old_input[i];
    }
    serialize_waiting_effects(archive);
    serialize_settling(archive);
    serialize_extra_input(archive);
}

/* New handles come from the free list, so its order affects what happens next. In a save,
 * the shelved records are the end of that list. */
static uint32_t serialize_free_list(tk_archive *archive, tk_pool *pool, tk_ref shelved) {
    tk_world *world = archive->world;
    uint32_t count = 0;
    for (tk_ref *place = &pool->free;; count++) {
        tk_ref ref = *place ? *place : shelved;
        shelved = *place ? shelved : 0;
        uint32_t id = ref ? tk_pool_slot(world, pool, tk_at(world, ref), pool->record_size) + 1 : 0;
        id = tk_serialize_up_to(archive, id, pool->used, "free list");
        if (!id) {
            return count;
        }
        tk_record *record = tk_pool_at(world, pool, (tk_ref)(id - 1));
        if (archive->loading) {
            bool listed = record->link.home != 0;
            if (!tk_archive_check(archive, !listed && record->generation && !tk_record_live(record),
                                  "free list")) {
                return count;
            }
            record->link.home = *place = tk_ref_of(world, record);
        }
        place = &record->link.next;
    }
}

static void serialize_pool(tk_archive *archive, tk_pool_id id, const char *field) {
    tk_world *world = archive->world;
    tk_pool *pool = &world->live.pools[id];
    uint32_t used = tk_serialize_count(archive, pool->used);
    if (!tk_archive_check_room(archive, used, pool->capacity, field)) {
        return;
    }
    if (archive->loading) {
        pool->used = (tk_ref)used;
        tk_fill(tk_at(world, pool->start), 0, (size_t)used * pool->record_size);
    }
    tk_ref shelved = tk_pool_spell_out(world, pool);
    for (tk_ref slot = 0; slot < used; slot++) {
        tk_record *record = tk_pool_at(world, pool, slot);
        tk_archive_u32(archive, &record->generation);
        pool->live = (tk_ref)(pool->live + (archive->loading && tk_record_live(record)));
        (void)tk_archive_check(archive,
                               id != TK_POOL_GROUPS || record->generation < MAX_GROUP_GENERATION,
                               "generation");
    }
    uint32_t free_count = serialize_free_list(archive, pool, shelved);
    (void)tk_archive_check(archive, id != TK_POOL_GROUPS || free_count + pool->live == used,
                           "free list");
}

void tk_serialize_pools(tk_archive *archive) {
    serialize_pool(archive, TK_POOL_TASKS, "max_tasks");
    serialize_pool(archive, TK_POOL_TIMERS, "max_timers");
    serialize_pool(archive, TK_POOL_SIGNALS, "max_signals");
    serialize_pool(archive, TK_POOL_GROUPS, "max_groups");
    serialize_pool(archive, TK_POOL_ENTITIES, "max_entities");
}
