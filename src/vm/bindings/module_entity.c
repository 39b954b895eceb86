/* Entities, for scripts. As in C, a stale entity's properties read as zero, and changes to it are
 * ignored. */
#include "module_entity.h"

#include "entity/entity_hooks.h"

/* The bindings' tags, by which one C function serves several properties or methods. A quantity is a
 * fixed, and a number is a long. */
enum entity_quantity { ENTITY_X, ENTITY_Y, ENTITY_VX, ENTITY_VY, ENTITY_HEIGHT, ENTITY_ANGLE };

enum entity_number {
    ENTITY_SPRITE,
    ENTITY_FRAME,
    ENTITY_TAG,
    ENTITY_KIND,
    ENTITY_HITS,
    ENTITY_LAYER,
    ENTITY_OPACITY,
    ENTITY_POWER,
    ENTITY_DAMAGE,
    ENTITY_PLAYER,
    ENTITY_POINTS
};

enum entity_method {
    ENTITY_PLACE,
    ENTITY_LAUNCH,
    ENTITY_AIM,
    ENTITY_ACCELERATE,
    ENTITY_DRAG,
    ENTITY_JUMP,
    ENTITY_STOP,
    ENTITY_ATTACH,
    ENTITY_DETACH,
    ENTITY_HURT
};

enum entity_ownership { ENTITY_UNOWNED, ENTITY_OWNED };

/* Reads a width and a height, from argument `index` and the next. */
static bool size_argument(tk_host_call *call, size_t index, int32_t most, tk_size *size) {
    int32_t width = 0;
    int32_t height = 0;
    bool valid = tk_arg_within(call, index, "the width", 0, most, &width) &&
                 tk_arg_within(call, index + 1, "the height", 0, most, &height);
    *size = (tk_size){(int16_t)width, (int16_t)height};
    return valid;
}

bool tk_arg_box(tk_host_call *call, size_t index, int32_t most, tk_box *box) {
    int32_t left = 0;
    int32_t top = 0;
    tk_size size = {0};
    bool valid = tk_arg_within(call, index, "the left edge", -most, most, &left) &&
                 tk_arg_within(call, index + 1, "the top edge", -most, most, &top) &&
                 size_argument(call, index + 2, most, &size);
    *box = (tk_box){(int16_t)left, (int16_t)top, size.width, size.height};
    return valid;
}

static void script_new_entity(tk_host_call *call) {
    tk_entity_def def = {.position = tk_arg_vec(call, 1)};
    int32_t sprite = 0;
    if (!tk_arg_within(call, 0, "the sprite", 0, UINT16_MAX, &sprite) ||
        !size_argument(call, 3, TK_MAX_EXTENT, &def.size)) {
        return;
    }
    def.sprite = (uint16_t)sprite;
    if (tk_arg_count(call) > 5) {
        def.lifetime = tk_arg_duration(call, 5);
    }
    if (tk_host_tag(call) == ENTITY_OWNED) {
        def.owner = tk_host_task(call);
        if (TK_IS_NONE(def.owner)) {
            tk_host_fail(call, "Appear needs a task to own the entity; use NewEntity here");
            return;
        }
    }
    tk_world *world = tk_intercept_begin(call);
    tk_entity entity = tk_entity_create(world, &def);
    tk_intercept_end(world);
    tk_return_entity(call, entity);
}

static void get_entity_quantity(tk_host_call *call) {
    const tk_world *world = tk_host_world(call);
    tk_entity entity = tk_arg_entity(call, 0);
    int32_t tag = tk_host_tag(call);
    if (tag == ENTITY_HEIGHT) {
        tk_return_fixed(call, tk_entity_height(world, entity));
    } else if (tag == ENTITY_ANGLE) {
        tk_return_degrees(call, tk_entity_facing(world, entity));
    } else {
        tk_vec vec =
            tag <= ENTITY_Y ? tk_entity_position(world, entity) : tk_entity_velocity(world, entity);
        tk_return_fixed(call, tag == ENTITY_X || tag == ENTITY_VX ? vec.x : vec.y);
    }
}

/* Scripts use world coordinates even for an attached entity, whose position C gives as an offset
 * from its parent. */
static tk_vec relative_to_parent(const tk_world *world, tk_entity entity, tk_vec place) {
    return tk_vec_sub(place, tk_entity_position(world, tk_entity_parent(world, entity)));
}

static void set_entity_quantity(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    tk_entity entity = tk_arg_entity(call, 0);
    tk_fixed value = tk_arg_fixed(call, 1);
    int32_t tag = tk_host_tag(call);
    if (tag == ENTITY_HEIGHT) {
        tk_entity_set_height(world, entity, value);
    } else if (tag == ENTITY_ANGLE) {
        tk_entity_set_facing(world, entity, (tk_angle)tk_arg_turn(call, 1));
    } else if (tag <= ENTITY_Y) {
        tk_vec place = tk_entity_position(world, entity);
        *(tag == ENTITY_X ? &place.x : &place.y) = value;
        tk_entity_set_position(world, entity, relative_to_parent(world, entity, place));
    } else {
        tk_vec velocity = tk_entity_velocity(world, entity);
        *(tag == ENTITY_VX ? &velocity.x : &velocity.y) = value;
        tk_entity_set_velocity(world, entity, velocity);
    }
}

static int32_t number_of_entity(const tk_world *world, const tk_entity_record *record,
                                int32_t tag) {
    switch (tag) {
    case ENTITY_SPRITE:
        return record->sprite;
    case ENTITY_FRAME:
        return tk_entity_frame(world, tk_entity_handle(record));
    case ENTITY_TAG:
        return record->tag;
    case ENTITY_KIND:
        return record->kind;
    case ENTITY_HITS:
        return record->hits;
    case ENTITY_LAYER:
        return record->layer;
    case ENTITY_OPACITY:
        return tk_entity_opacity(world, tk_entity_handle(record));
    case ENTITY_POWER:
        return record->power;
    case ENTITY_DAMAGE:
        return record->damage;
    case ENTITY_PLAYER:
        return record->player;
    default:
        return record->score;
    }
}

static void get_entity_number(tk_host_call *call) {
    const tk_world *world = tk_host_world(call);
    const tk_entity_record *record = tk_find_entity(world, tk_arg_entity(call, 0));
    tk_return_long(call, record ? number_of_entity(world, record, tk_host_tag(call)) : 0);
}

static void store_entity_number(tk_world *world, tk_entity_record *record, int32_t tag,
                                int32_t value) {
    tk_entity entity = tk_entity_handle(record);
    switch (tag) {
    case ENTITY_SPRITE:
        tk_entity_set_sprite(world, entity, (uint16_t)value);
        break;
    case ENTITY_FRAME:
        tk_entity_set_frame(world, entity, (uint16_t)value);
        break;
    case ENTITY_TAG:
        tk_entity_set_tag(world, entity, (uint16_t)value);
        break;
    case ENTITY_KIND:
        (void)tk_entity_set_kind(world, entity, (uint32_t)value, record->hits);
        break;
    case ENTITY_HITS:
        (void)tk_entity_set_kind(world, entity, record->kind, (uint32_t)value);
        break;
    case ENTITY_LAYER:
        (void)tk_entity_set_layer(world, entity, (int)value);
        break;
    case ENTITY_OPACITY:
        tk_entity_set_opacity(world, entity, (uint8_t)value);
        break;
    case ENTITY_POWER:
        (void)tk_entity_set_power(world, entity, value);
        break;
    case ENTITY_DAMAGE:
        (void)tk_entity_set_hit_damage(world, entity, value);
        break;
    case ENTITY_PLAYER:
        (void)tk_entity_set_player(world, entity, (int)value);
        break;
    default:
        tk_entity_set_score(world, entity, value);
    }
}

static void set_entity_number(tk_host_call *call) {
    static const struct {
        const char *what;
        int32_t low, high;
    } ranges[] = {[ENTITY_SPRITE] = {"the sprite", 0, UINT16_MAX},
                  [ENTITY_FRAME] = {"the frame", 0, UINT16_MAX},
                  [ENTITY_TAG] = {"the tag", 0, UINT16_MAX},
                  [ENTITY_KIND] = {"the kind", 0, UINT16_MAX},
                  [ENTITY_HITS] = {"the set of kinds", 0, UINT16_MAX},
                  [ENTITY_LAYER] = {"the layer", 0, TK_DRAW_LAYER_COUNT - 1},
                  [ENTITY_OPACITY] = {"the opacity", 0, TK_OPAQUE},
                  [ENTITY_POWER] = {"the power", 0, INT16_MAX},
                  [ENTITY_DAMAGE] = {"the damage", 0, INT16_MAX},
                  [ENTITY_PLAYER] = {"the player", 0, TK_PLAYER_COUNT - 1},
                  [ENTITY_POINTS] = {"the points", INT32_MIN, INT32_MAX}};
    int32_t tag = tk_host_tag(call);
    int32_t value = 0;
    if (tk_arg_within(call, 1, ranges[tag].what, ranges[tag].low, ranges[tag].high, &value)) {
        tk_world *world = tk_intercept_begin(call);
        tk_entity_record *record = tk_find_entity(world, tk_arg_entity(call, 0));
        if (record) {
            store_entity_number(world, record, tag, value);
        }
        tk_intercept_end(world);
    }
}

/* The binding's tag is the flag. `Visible` is the inverse of TK_FLAG_HIDDEN. */
static void get_entity_flag(tk_host_call *call) {
    const tk_entity_record *record = tk_find_entity(tk_host_world(call), tk_arg_entity(call, 0));
    int32_t flag = tk_host_tag(call);
    tk_return_bool(call, record && ((record->flags & flag) != 0) != (flag == TK_FLAG_HIDDEN));
}

static void set_entity_flag(tk_host_call *call) {
    int32_t flag = tk_host_tag(call);
    (void)tk_entity_set_flags(tk_host_world(call), tk_arg_entity(call, 0), (uint32_t)flag,
                              tk_arg_bool(call, 1) != (flag == TK_FLAG_HIDDEN));
}

static void script_entity_is_alive(tk_host_call *call) {
    tk_return_bool(call, tk_entity_alive(tk_host_world(call), tk_arg_entity(call, 0)));
}

static void script_entity_is_destroyed(tk_host_call *call) {
    tk_return_bool(call, tk_entity_destroyed(tk_host_world(call), tk_arg_entity(call, 0)));
}

static void script_entity_parent(tk_host_call *call) {
    tk_return_entity(call, tk_entity_parent(tk_host_world(call), tk_arg_entity(call, 0)));
}

static void call_entity_method(tk_host_call *call) {
    tk_entity entity = tk_arg_entity(call, 0);
    tk_world *world = tk_intercept_begin(call);
    switch (tk_host_tag(call)) {
    case ENTITY_PLACE:
        tk_entity_teleport(world, entity, relative_to_parent(world, entity, tk_arg_vec(call, 1)));
        break;
    case ENTITY_LAUNCH:
        tk_entity_set_velocity(world, entity,
                               tk_vec_polar((tk_angle)tk_arg_turn(call, 1), tk_arg_fixed(call, 2)));
        break;
    case ENTITY_AIM:
        tk_entity_set_velocity(world, entity,
                               tk_vec_aim(tk_entity_position(world, entity), tk_arg_vec(call, 1),
                                          tk_arg_fixed(call, 3)));
        break;
    case ENTITY_ACCELERATE:
        tk_entity_set_acceleration(world, entity, tk_arg_vec(call, 1));
        break;
    case ENTITY_DRAG:
        (void)tk_entity_set_drag(world, entity, tk_arg_fixed(call, 1));
        break;
    case ENTITY_JUMP:
        tk_entity_set_climb(world, entity, tk_arg_fixed(call, 1), tk_arg_fixed(call, 2));
        break;
    case ENTITY_STOP:
        tk_tween_stop(world, entity, TK_PROPERTY_POSITION);
        tk_entity_set_acceleration(world, entity, TK_VEC(0, 0));
        tk_entity_set_velocity(world, entity, TK_VEC(0, 0));
        break;
    case ENTITY_ATTACH:
        (void)tk_entity_attach(world, entity, tk_arg_entity(call, 1), tk_arg_vec(call, 2));
        break;
    case ENTITY_DETACH:
        tk_entity_detach(world, entity);
        break;
    default:
        (void)tk_entity_damage(world, entity, tk_arg_long(call, 1), (int)tk_arg_long(call, 2));
    }
    tk_intercept_end(world);
}

static void script_remove_entity(tk_host_call *call) {
    tk_entity_remove(tk_host_world(call), tk_arg_entity(call, 0));
}

static void script_kill_entity(tk_host_call *call) {
    tk_entity_kill(tk_host_world(call), tk_arg_entity(call, 0));
}

static void script_hit_box(tk_host_call *call) {
    tk_box box;
    if (tk_arg_box(call, 1, TK_MAX_EXTENT, &box)) {
        tk_world *world = tk_intercept_begin(call);
        (void)tk_entity_set_box(world, tk_arg_entity(call, 0), box);
        tk_intercept_end(world);
    }
}

static void script_field(tk_host_call *call) {
    tk_box box;
    if (tk_arg_box(call, 0, INT16_MAX, &box)) {
        tk_world *world = tk_intercept_begin(call);
        (void)tk_set_field(world, box);
        tk_intercept_end(world);
    }
}

/* These two use player 0 if no argument names a player. */
static void get_script_score(tk_host_call *call) {
    tk_world *world = tk_intercept_begin(call);
    int32_t score = tk_score(world, tk_arg_count(call) ? (int)tk_arg_long(call, 0) : 0);
    tk_intercept_end(world);
    tk_return_long(call, score);
}

static void set_script_score(tk_host_call *call) {
    size_t last = tk_arg_count(call) - 1;
    tk_world *world = tk_intercept_begin(call);
    (void)tk_set_score(world, last ? (int)tk_arg_long(call, 0) : 0, tk_arg_long(call, last));
    tk_intercept_end(world);
}

#define ENTITY_QUANTITY(name, tag)                                                                 \
    TK_BIND_PROPERTY_WITH("entity." name " as fixed", get_entity_quantity, set_entity_quantity, tag)
#define ENTITY_NUMBER(name, tag)                                                                   \
    TK_BIND_PROPERTY_WITH("entity." name " as long", get_entity_number, set_entity_number, tag)
#define ENTITY_FLAG(name, flag)                                                                    \
    TK_BIND_PROPERTY_WITH("entity." name " as bool", get_entity_flag, set_entity_flag, flag)
#define ENTITY_DO(declaration, tag)                                                                \
    TK_BIND_FUNCTION_WITH("entity." declaration, call_entity_method, tag)
#define ENTITY_TIMING ", time as duration, ease as long = 0)"
#define ENTITY_TWEEN(start, form)                                                                  \
    TK_BIND_WAIT_WITH("entity." start ENTITY_TIMING, &tk_tween_wait, form)
#define ENTITY_PLACED "(sprite as long, x as fixed, y as fixed, "
#define ENTITY_PART(name, function, part)                                                          \
    TK_BIND_PROPERTY_WITH("entity." name " as fixed", function, NULL, part)
#define ENTITY_SCALE(name, part)                                                                   \
    TK_BIND_PROPERTY_WITH("entity." name " as fixed", tk_script_scale, tk_script_set_scale, part)
#define ENTITY_RAY(name, type, part)                                                               \
    TK_BIND_FUNCTION_WITH(name "(x as fixed, y as fixed, angle as fixed, length as fixed, "        \
                               "kinds as long = 0) as " type,                                      \
                          tk_script_ray_part, part)
#define ENTITY_EASE(name) TK_BIND_CONSTANT("EASE_" #name " as long", TK_EASE_##name)
#define ENTITY_EASES(curve)                                                                        \
    ENTITY_EASE(IN_##curve), ENTITY_EASE(OUT_##curve), ENTITY_EASE(IN_OUT_##curve)

static const tk_binding entity_bindings[] = {
    TK_BIND_TYPE("entity"),
    TK_BIND_FUNCTION_WITH("NewEntity" ENTITY_PLACED
                          "width as long = 16, height as long = 16) as entity",
                          script_new_entity, ENTITY_UNOWNED),
    TK_BIND_FUNCTION_WITH("NewEntity" ENTITY_PLACED
                          "width as long, height as long, lifetime as duration) as entity",
                          script_new_entity, ENTITY_UNOWNED),
    TK_BIND_FUNCTION_WITH("Appear" ENTITY_PLACED
                          "width as long = 16, height as long = 16) as entity",
                          script_new_entity, ENTITY_OWNED),
    TK_BIND_WAIT("Linger()", &tk_linger_wait),
    TK_BIND_FUNCTION("entity.Remove()", script_remove_entity),
    TK_BIND_FUNCTION("entity.Kill()", script_kill_entity),
    TK_BIND_PROPERTY("entity.IsAlive as bool", script_entity_is_alive, NULL),
    TK_BIND_PROPERTY("entity.IsDestroyed as bool", script_entity_is_destroyed, NULL),
    ENTITY_NUMBER("Tag", ENTITY_TAG),
    TK_BIND_FUNCTION("entity.Data(index as long) as long", tk_script_data),
    TK_BIND_FUNCTION("entity.SetData(index as long, value as long)", tk_script_set_data),

    ENTITY_QUANTITY("X", ENTITY_X),
    ENTITY_QUANTITY("Y", ENTITY_Y),
    ENTITY_QUANTITY("VX", ENTITY_VX),
    ENTITY_QUANTITY("VY", ENTITY_VY),
    ENTITY_QUANTITY("Height", ENTITY_HEIGHT),
    ENTITY_QUANTITY("Angle", ENTITY_ANGLE),
    ENTITY_DO("Place(x as fixed, y as fixed)", ENTITY_PLACE),
    ENTITY_DO("Launch(angle as fixed, speed as fixed)", ENTITY_LAUNCH),
    ENTITY_DO("Aim(x as fixed, y as fixed, speed as fixed)", ENTITY_AIM),
    ENTITY_DO("Accelerate(x as fixed, y as fixed)", ENTITY_ACCELERATE),
    ENTITY_DO("Drag(drag as fixed)", ENTITY_DRAG),
    ENTITY_DO("Jump(climb as fixed, gravity as fixed)", ENTITY_JUMP),
    ENTITY_DO("Stop()", ENTITY_STOP),
    ENTITY_DO("Attach(parent as entity, x as fixed, y as fixed)", ENTITY_ATTACH),
    ENTITY_DO("Detach()", ENTITY_DETACH),
    TK_BIND_PROPERTY("entity.Parent as entity", script_entity_parent, NULL),
    TK_BIND_FUNCTION("Field(left as long, top as long, width as long, height as long)",
                     script_field),
    ENTITY_FLAG("Roaming", TK_FLAG_ROAMING),
    ENTITY_FLAG("Confined", TK_FLAG_CONFINED),

    ENTITY_TWEEN("MoveTo(x as fixed, y as fixed", TK_FORM_MOVE_TO),
    ENTITY_TWEEN("MoveBy(x as fixed, y as fixed", TK_FORM_MOVE_BY),
    ENTITY_TWEEN("RiseTo(height as fixed", TK_FORM_RISE_TO),
    ENTITY_TWEEN("TurnTo(angle as fixed", TK_FORM_TURN_TO),
    ENTITY_TWEEN("TurnBy(angle as fixed", TK_FORM_TURN_BY),
    ENTITY_TWEEN("FadeTo(opacity as long", TK_FORM_FADE_TO),
    TK_BIND_WAIT_WITH("entity.Follow(speed as fixed, x as fixed, more as fixed...)", &tk_tween_wait,
                      TK_FORM_FOLLOW),
    TK_BIND_FUNCTION_WITH("entity.Sway(x as fixed, y as fixed" ENTITY_TIMING, tk_script_tween,
                          TK_FORM_SWAY),
    ENTITY_EASE(LINEAR),
    ENTITY_EASES(QUAD),
    ENTITY_EASES(CUBIC),
    ENTITY_EASES(QUART),
    ENTITY_EASES(SINE),
    ENTITY_EASES(EXPO),
    ENTITY_EASES(CIRC),
    ENTITY_EASES(BACK),
    ENTITY_EASES(ELASTIC),
    ENTITY_EASES(BOUNCE),

    ENTITY_NUMBER("Sprite", ENTITY_SPRITE),
    ENTITY_NUMBER("Frame", ENTITY_FRAME),
    ENTITY_NUMBER("Layer", ENTITY_LAYER),
    ENTITY_NUMBER("Opacity", ENTITY_OPACITY),
    TK_BIND_PROPERTY("entity.Tint as long", tk_script_tint, tk_script_set_tint),
    ENTITY_SCALE("Scale", TK_PART_BOTH),
    ENTITY_SCALE("ScaleX", TK_PART_X),
    ENTITY_SCALE("ScaleY", TK_PART_Y),
    ENTITY_FLAG("Visible", TK_FLAG_HIDDEN),
    ENTITY_FLAG("FlipX", TK_FLAG_FLIP_X),
    ENTITY_FLAG("FlipY", TK_FLAG_FLIP_Y),
    TK_BIND_FUNCTION(
        "entity.Animate(first as long, count as long, rate as duration, play as long = 0)",
        tk_script_animate),
    TK_BIND_WAIT_WITH("entity.Play(first as long, count as long, rate as duration)",
                      &tk_entity_event_wait, TK_FORM_PLAY),
    TK_BIND_WAIT_WITH("entity.FinishAnimation()", &tk_entity_event_wait, TK_FORM_FINISH_ANIMATION),
    TK_BIND_CONSTANT("PLAY_LOOP as long", TK_PLAY_LOOP),
    TK_BIND_CONSTANT("PLAY_ONCE as long", TK_PLAY_ONCE),
    TK_BIND_CONSTANT("PLAY_BOUNCE as long", TK_PLAY_BOUNCE),
    TK_BIND_CONSTANT("PLAY_BOUNCE_ONCE as long", TK_PLAY_BOUNCE_ONCE),
    TK_BIND_CONSTANT("PLAY_VANISH as long", TK_PLAY_VANISH),

    ENTITY_NUMBER("Kind", ENTITY_KIND),
    ENTITY_NUMBER("Hits", ENTITY_HITS),
    ENTITY_NUMBER("Power", ENTITY_POWER),
    ENTITY_NUMBER("Damage", ENTITY_DAMAGE),
    ENTITY_NUMBER("Points", ENTITY_POINTS),
    ENTITY_NUMBER("Player", ENTITY_PLAYER),
    ENTITY_FLAG("Shot", TK_FLAG_SHOT),
    ENTITY_FLAG("Unshootable", TK_FLAG_UNSHOOTABLE),
    ENTITY_FLAG("Invulnerable", TK_FLAG_INVULNERABLE),
    ENTITY_FLAG("Intangible", TK_FLAG_INTANGIBLE),
    TK_BIND_FUNCTION("entity.HitBox(left as long, top as long, width as long, height as long)",
                     script_hit_box),
    TK_BIND_FUNCTION("entity.HitCircle(radius as fixed)", tk_script_hit_shape),
    TK_BIND_FUNCTION(
        "entity.HitCapsule(radius as fixed, length as fixed, centered as bool = false)",
        tk_script_hit_shape),
    ENTITY_PART("HitRadius", tk_script_shape_part, TK_PART_RADIUS),
    ENTITY_PART("HitLength", tk_script_shape_part, TK_PART_LENGTH),
    ENTITY_DO("Hurt(damage as long, player as long = 0)", ENTITY_HURT),
    TK_BIND_WAIT_WITH("entity.Hit(kinds as long = 0) as entity", &tk_entity_event_wait,
                      TK_FORM_HIT),
    TK_BIND_WAIT_WITH("entity.Contact(kinds as long = 0) as entity", &tk_entity_event_wait,
                      TK_FORM_CONTACT),
    ENTITY_PART("ContactX", tk_script_contact_part, TK_PART_X),
    ENTITY_PART("ContactY", tk_script_contact_part, TK_PART_Y),
    ENTITY_PART("ContactNormal", tk_script_contact_part, TK_PART_NORMAL),
    TK_BIND_WAIT_WITH("entity.PowerBelow(power as long)", &tk_entity_event_wait, TK_FORM_POWER),
    TK_BIND_PROPERTY("Score as long", get_script_score, set_script_score),
    TK_BIND_FUNCTION("ScoreOf(player as long) as long", get_script_score),
    TK_BIND_FUNCTION("SetScore(player as long, score as long)", set_script_score),

    TK_BIND_FUNCTION("entity.Touches(other as entity) as bool", tk_script_touches),
    TK_BIND_FUNCTION("entity.Touching(kinds as long = 0) as entity", tk_script_touching),
    TK_BIND_FUNCTION("EntitiesInCircle(x as fixed, y as fixed, radius as fixed, "
                     "kinds as long = 0) as entity()",
                     tk_script_in_circle),
    TK_BIND_FUNCTION("EntitiesInBox(left as long, top as long, width as long, height as long, "
                     "kinds as long = 0) as entity()",
                     tk_script_in_box),
    ENTITY_RAY("CastRay", "entity", TK_PART_ENTITY),
    ENTITY_RAY("RayLength", "fixed", TK_PART_LENGTH),
    ENTITY_RAY("RayNormal", "fixed", TK_PART_NORMAL),
    TK_BIND_FUNCTION("entity.DistanceTo(other as entity) as fixed", tk_script_distance_to),
    TK_BIND_FUNCTION("entity.AngleTo(other as entity) as fixed", tk_script_angle_to),
    TK_BIND_FUNCTION("EntityAt(x as fixed, y as fixed, kinds as long = 0) as entity",
                     tk_script_entity_at),
    TK_BIND_FUNCTION("NearestEntity(x as fixed, y as fixed, kinds as long = 0) as entity",
                     tk_script_nearest_entity),
    TK_BIND_FUNCTION("NextEntity(after as entity, kinds as long = 0) as entity",
                     tk_script_next_entity),
    TK_BIND_FUNCTION("CountEntities(kinds as long = 0) as long", tk_script_count_entities),
    TK_BIND_FUNCTION("SetBaselineOrder(layer as long, on as bool = true)",
                     tk_script_baseline_order),

    TK_BIND_WAIT("Wave(member as routine, count as long, gap as duration) as long", &tk_wave_wait),
    TK_BIND_PROPERTY("WaveIndex as long", tk_script_wave_index, NULL),
    TK_BIND_FUNCTION("Bpm(tempo as fixed) as duration", tk_script_bpm),
    TK_BIND_FUNCTION("StartBeat(period as duration, beatsPerBar as long = 4)",
                     tk_script_start_beat),
    TK_BIND_FUNCTION("StopBeat()", tk_script_stop_beat),
    TK_BIND_PROPERTY("BeatCount as long", tk_script_beat_count, NULL),
    TK_BIND_WAIT_WITH("NextBeat()", &tk_beat_wait, false),
    TK_BIND_WAIT_WITH("NextBar()", &tk_beat_wait, true),
};

const tk_module tk_entity_module = TK_MODULE(entity_bindings);
