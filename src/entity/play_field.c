/* The play field: the rectangle that entities leave, or are confined to. */
#include "body.h"
#include "query_changes.h"

tk_status tk_set_field(tk_world *world, tk_box field) {
    static const char call[] = "tk_set_field";
    if (field.width < 0 || field.height < 0) {
        return tk_refuse(world, TK_E_FAULT, call, "the field's size is negative");
    }
    tk_entity_state *layer = tk_entity_layer_require(world, call);
    if (!layer) {
        return TK_ERR_CAPACITY;
    }
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if ((entity->flags & TK_FLAG_CONFINED) && tk_has_rule(world, TK_RULE_EXACT_CONTACTS)) {
            (void)tk_body_for_write(world, entity); /* the old edges held until now */
        }
    }
    layer->field = field.width && field.height ? field : (tk_box){0};
    tk_mark_all_dirty(world);
    tk_drop_query_index(world);
    return TK_OK;
}

tk_box tk_field(const tk_world *world) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    return layer ? layer->field : (tk_box){0};
}
