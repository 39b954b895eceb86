/* Saves and loads what entities have done since contacts were last settled. */
#include "archive.h"
#include "entity/body.h"
#include "entity/entity_action.h"
#include "entity/entity_checks.h"

_Static_assert(TK_KNOT_ABSENT == 1 && TK_KNOT_FRESH == 2 && TK_KNOT_GLIDES == 4 &&
                   TK_KNOT_CLOCK == 8,
               "saves hold these numbers");

/* The group may have ended since, so only its slot is saved. */
static void serialize_clock_knot(tk_archive *archive, tk_knot *knot) {
    const tk_world *world = archive->world;
    const tk_pool *pool = TK_GROUPS(world);
    uint32_t slot =
        archive->loading ? 0 : (uint32_t)(knot->owner - pool->start) / pool->record_size;
    slot = tk_serialize_up_to(archive, slot, pool->used - 1U, "group");
    knot->owner = tk_ref_of(world, tk_pool_at(world, pool, (tk_ref)slot));
    tk_archive_u32(archive, &knot->clock_now);
    for (size_t i = 0; i < sizeof knot->clock_speed / sizeof *knot->clock_speed; i++) {
        tk_archive_u16(archive, &knot->clock_speed[i]);
    }
    (void)tk_archive_check(archive, knot->clock_speed[3] < knot->clock_speed[2], "speed");
}

static void serialize_entity_knot(tk_archive *archive, tk_knot *knot) {
    const tk_world *world = archive->world;
    tk_collider *collider = &knot->collider;
    const tk_entity_record *entity = tk_serialize_record(
        archive, TK_POOL_ENTITIES, archive->loading ? NULL : tk_at(world, knot->owner));
    int16_t *sides[] = {&collider->box.x, &collider->box.y, &collider->box.width,
                        &collider->box.height};
    tk_archive_i32(archive, &knot->at.x);
    tk_archive_i32(archive, &knot->at.y);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        tk_archive_i16(archive, sides[i]);
    }
    tk_archive_u16(archive, &collider->kind);
    tk_archive_u16(archive, &collider->hits);
    tk_archive_u16(archive, &collider->flags);
    bool in_order = entity && (!archive->loading || !entity->trail ||
                               tk_knot_at(world, entity->trail)->moment <= knot->moment);
    if (tk_archive_check(archive, in_order && tk_collider_is_valid(collider), "trail")) {
        knot->owner = tk_ref_of(world, entity);
        tk_entity_layer_of(world)->target_kinds |= collider->hits;
    }
}

static void serialize_knot(tk_archive *archive, tk_knot *knot) {
    tk_moment latest = tk_trail_span(archive->world) * TK_MOMENT_JIFFY + TK_MOMENT_TURN;
    knot->moment = tk_serialize_up_to(archive, knot->moment, latest, "moment");
    knot->marks = (uint8_t)tk_serialize_up_to(archive, knot->marks, TK_KNOT_CLOCK, "trail");
    if (knot->marks & TK_KNOT_CLOCK) {
        serialize_clock_knot(archive, knot);
    } else {
        serialize_entity_knot(archive, knot);
    }
}

static void serialize_knots(tk_archive *archive) {
    tk_world *world = archive->world;
    uint32_t count = 0;
    for (uint32_t number = 1; number <= world->live.knot_count; number++) {
        count += !(tk_knot_at(world, (tk_ref)number)->marks & TK_KNOT_DROPPED);
    }
    count = tk_serialize_count(archive, count);
    for (tk_ref number = 1; count && tk_archive_ok(archive); number++) {
        tk_knot knot = archive->loading ? (tk_knot){0} : *tk_knot_at(world, number);
        if (knot.marks & TK_KNOT_DROPPED) {
            continue;
        }
        count--;
        serialize_knot(archive, &knot);
        if (archive->loading && tk_archive_ok(archive) && !tk_trail_add(world, &knot)) {
            tk_archive_fail(archive, "the save's trails need a larger max_entities");
        }
    }
}

/* A removed entity is in no draw list, so its layer has not been loaded with the others'. */
static void serialize_removed(tk_archive *archive, tk_entity_record *entity) {
    const tk_world *world = archive->world;
    bool removed = (entity->state & TK_IS_REMOVED) != 0;
    bool listed = entity->record.link.home == tk_ref_of(world, &tk_entity_layer_of(world)->removed);
    bool alone =
        !entity->children && !entity->sibling.home && !entity->resource.link.home && entity->trail;
    TK_EACH_LINK (link, world, entity->actions) {
        alone &= tk_entity_action_of_link(link)->channels == TK_CHANNEL_DATA;
    }
    if (tk_archive_check(archive, removed == listed && (!removed || alone), "removed entity") &&
        removed) {
        tk_body_freeze(&entity->body);
        entity->layer =
            (uint8_t)tk_serialize_up_to(archive, entity->layer, TK_DRAW_LAYER_COUNT - 1, "layer");
    }
}

static void serialize_shown(tk_archive *archive, const tk_entity_record *entity, bool saved) {
    const tk_world *world = archive->world;
    tk_position3 shown = entity->current;
    if (saved) {
        shown = archive->loading ? shown : *tk_shown_position(world, entity);
        tk_archive_i32(archive, &shown.x);
        tk_archive_i32(archive, &shown.y);
        tk_archive_i32(archive, &shown.z);
    }
    if (tk_settles_on_period(world)) {
        *tk_shown_position(world, entity) = shown;
    }
}

void tk_serialize_trails(tk_archive *archive) {
    const tk_world *world = archive->world;
    bool has_shown = false;
    if (archive->format_version >= 2) {
        serialize_knots(archive);
        has_shown = tk_serialize_flag(archive, tk_settles_on_period(world));
    }
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        serialize_removed(archive, entity);
        serialize_shown(archive, entity, has_shown);
    }
}
