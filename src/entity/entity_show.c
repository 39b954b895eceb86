/* Brings entities up to a step's end for drawing, in a world that settles on a period of its own.
 * Nothing here changes what the game does, since a body can be run in any number of pieces. */
#include "animation.h"
#include "attach.h"
#include "body.h"
#include "query_changes.h"

static void show_entity(tk_world *world, tk_entity_record *entity) {
    tk_time now = tk_entity_now(world, entity);
    if (entity->body.time != now) {
        if (tk_forgets_its_way(entity)) {
            tk_trail_write(world, entity, TK_CHANGE_NOW);
        }
        tk_mark_dirty(entity);
        tk_body_run(world, entity, &entity->body);
    }
    if (tk_animation_due(&entity->animation_state, now)) {
        tk_animation_run(&entity->animation_state, now);
    }
    const tk_entity_record *parent = tk_entity_parent_of(world, entity);
    tk_position3 *shown = tk_shown_position(world, entity);
    entity->previous = *shown;
    *shown = parent ? *tk_shown_position(world, parent) : (tk_position3){0, 0, 0};
    tk_position3_add(shown, &entity->body);
}

void tk_show_entities(tk_world *world) {
    tk_drop_query_index(world);
    TK_EACH_RECORD (tk_entity_record, root, world, TK_ENTITIES(world)) {
        for (tk_entity_record *each = root->sibling.home ? NULL : root; each;
             each = tk_next_descendant(world, root, each)) {
            show_entity(world, each);
        }
    }
}
