/* Reads and sets an entity's collision box, its kind, and the kinds that it hits. */
#include "hitbox.h"
#include "entity_checks.h"
#include "shape.h"

void tk_assign_kind(const tk_world *world, tk_entity_record *entity, uint32_t kind, uint32_t hits) {
    tk_add_target_kinds(world, hits);
    entity->kind = (uint16_t)kind;
    entity->hits = (uint16_t)hits;
    for (entity->kind_index = 0; kind > 1; kind >>= 1) {
        entity->kind_index++;
    }
}

tk_status tk_entity_set_kind(tk_world *world, tk_entity handle, uint32_t kind, uint32_t hits) {
    if (tk_kind_fault(kind, hits)) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_kind", tk_kind_fault(kind, hits));
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity && (entity->kind != kind || entity->hits != hits)) {
        tk_trail_write(world, entity, TK_CHANGE_JUMP);
        tk_assign_kind(world, entity, kind, hits);
        tk_reset_contacts(entity);
        tk_trail_jump(world, entity, TK_JUMP_EXPOSED);
    }
    return TK_OK;
}

tk_status tk_entity_set_box(tk_world *world, tk_entity handle, tk_box box) {
    if (tk_box_fault(box)) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_box", tk_box_fault(box));
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity &&
        ((entity->flags & TK_IS_ROUND) || entity->box.x != box.x || entity->box.y != box.y ||
         entity->box.width != box.width || entity->box.height != box.height)) {
        tk_trail_write(world, entity, TK_CHANGE_JUMP);
        entity->box = box;
        entity->flags &= (uint16_t)~TK_SHAPE_FLAGS;
        tk_reset_contacts(entity);
        tk_trail_jump(world, entity, TK_JUMP_EXPOSED);
    }
    return TK_OK;
}

tk_box tk_entity_box(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    tk_box spare;
    return entity ? *tk_entity_bounds(entity, &spare) : (tk_box){0};
}

uint32_t tk_entity_kind(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->kind : 0;
}
