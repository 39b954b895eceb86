/* Bullets, for scripts. A `bullets` value stands for all those of one type, or of some kinds. Types
 * are found by name, so running a definition again, as after a patch, makes no second type. */
#include "bullet/bullet_state.h"
#include "module_entity.h"

/* A handle's slot is a type, or else a set of kinds with this bit. */
#define ANY_TYPE 0x10000U

/* In instructions. */
enum { WORK_OF_BULLET_FIRED = 16, WORK_OF_BULLET_SEEN = 4 };

enum bullet_property {
    BULLETS_SPRITE,
    BULLETS_KIND,
    BULLETS_HITS,
    BULLETS_DAMAGE,
    BULLETS_PLAYER,
    BULLETS_MARGIN,
    BULLETS_RADIUS,
    BULLETS_GRAZE,
    BULLETS_ACCELERATION,
    BULLETS_GRAVITY_X,
    BULLETS_GRAVITY_Y,
    BULLETS_SPEED_LIMIT,
    BULLETS_TURN,
    BULLETS_DELAY,
    BULLETS_LIFETIME
};

enum bullet_pattern { BULLETS_RING, BULLETS_FAN, BULLETS_STREAM };

/* With BULLETS_IN_CIRCLE, the last three arguments are a circle. */
enum bullet_verb {
    BULLETS_COUNT,
    BULLETS_CANCEL,
    BULLETS_FREEZE,
    BULLETS_LAUNCH,
    BULLETS_VEER,
    BULLETS_AIM,
    BULLETS_BECOME,
    BULLETS_IN_CIRCLE = 8
};

static tk_bullet_filter filter_argument(tk_host_call *call, size_t index) {
    uint32_t slot = tk_arg_handle(call, index).slot;
    return slot & ANY_TYPE ? (tk_bullet_filter){.kinds = (uint16_t)slot}
                           : (tk_bullet_filter){.type = (uint16_t)slot};
}

/* Zero after a failure. */
static tk_bullet_type type_argument(tk_host_call *call, size_t index) {
    tk_bullet_type type = filter_argument(call, index).type;
    if (!tk_is_bullet_type(tk_bullet_layer_of(tk_host_world(call)), type)) {
        tk_host_fail(call, "this needs one type of bullet, from BulletType");
        return 0;
    }
    return type;
}

static tk_bullet_type define_for_script(tk_host_call *call, const tk_bullet_type_def *def) {
    tk_world *world = tk_intercept_begin(call);
    tk_bullet_type type = tk_bullet_type_define(world, def);
    tk_intercept_end(world);
    return type;
}

/* With only a name, it leaves a type that exists as it is. */
static void script_bullet_type(tk_host_call *call) {
    tk_bullet_type_def def = {.name = tk_arg_string(call, 0, NULL)};
    tk_bullet_type type = tk_bullet_type_named(tk_host_world(call), def.name);
    int32_t sprite = 0;
    int32_t hits = 0;
    int32_t damage = 0;
    if (tk_arg_count(call) > 1) {
        if (!tk_arg_within(call, 1, "the sprite", 0, UINT16_MAX, &sprite) ||
            !tk_arg_within(call, 3, "the set of kinds", 0, UINT16_MAX, &hits) ||
            !tk_arg_within(call, 4, "the damage", 0, INT16_MAX, &damage)) {
            return;
        }
        def.sprite = (uint16_t)sprite;
        def.radius = tk_arg_fixed(call, 2);
        def.hits = (uint16_t)hits;
        def.damage = (int16_t)damage;
        type = 0;
    }
    type = type ? type : define_for_script(call, &def);
    tk_return_handle(call, (tk_handle){type, type != 0});
}

static void script_all_bullets(tk_host_call *call) {
    int32_t kinds = 0;
    if (tk_arg_within(call, 0, "the set of kinds", 0, UINT16_MAX, &kinds)) {
        tk_return_handle(call, (tk_handle){ANY_TYPE | (uint32_t)kinds, 1});
    }
}

static tk_fixed *quantity_of_type(tk_bullet_type_def *def, int32_t property) {
    tk_fixed *quantities[] = {
        &def->radius,           &def->graze_distance,   &def->motion.acceleration,
        &def->motion.gravity.x, &def->motion.gravity.y, &def->motion.speed_limit};
    return quantities[property - BULLETS_RADIUS];
}

static void get_bullet_property(tk_host_call *call) {
    tk_bullet_type_def def = tk_bullet_type_definition(tk_host_world(call), type_argument(call, 0));
    int32_t property = tk_host_tag(call);
    if (property < BULLETS_RADIUS) {
        const int32_t numbers[] = {def.sprite, def.kind,
                                   def.hits,   def.damage,
                                   def.player, def.margin == TK_OFF ? 0 : (int32_t)def.margin};
        tk_return_long(call, numbers[property]);
    } else if (property < BULLETS_TURN) {
        tk_return_fixed(call, *quantity_of_type(&def, property));
    } else if (property == BULLETS_TURN) {
        tk_return_fixed(call, def.motion.turn * 360);
    } else {
        tk_duration time = property == BULLETS_DELAY ? def.motion.delay : def.motion.lifetime;
        tk_return_duration(call, time.num ? time : (tk_duration){0, 1});
    }
}

static bool store_bullet_number(tk_host_call *call, tk_bullet_type_def *def, int32_t property) {
    static const struct {
        const char *what;
        int32_t most;
    } ranges[] = {{"the sprite", UINT16_MAX},          {"the kind", UINT16_MAX},
                  {"the set of kinds", UINT16_MAX},    {"the damage", INT16_MAX},
                  {"the player", TK_PLAYER_COUNT - 1}, {"the margin", TK_MAX_BULLET_RADIUS}};
    int32_t value = 0;
    if (!tk_arg_within(call, 1, ranges[property].what, 0, ranges[property].most, &value)) {
        return false;
    }
    if (property <= BULLETS_HITS) {
        uint16_t *words[] = {&def->sprite, &def->kind, &def->hits};
        *words[property] = (uint16_t)value;
    } else if (property == BULLETS_DAMAGE) {
        def->damage = (int16_t)value;
    } else if (property == BULLETS_PLAYER) {
        def->player = (uint8_t)value;
    } else {
        def->margin = value ? (uint32_t)value : TK_OFF;
    }
    return true;
}

static void set_bullet_property(tk_host_call *call) {
    tk_bullet_type_def def = tk_bullet_type_definition(tk_host_world(call), type_argument(call, 0));
    int32_t property = tk_host_tag(call);
    if (!def.name || (property < BULLETS_RADIUS && !store_bullet_number(call, &def, property))) {
        return;
    }
    if (property >= BULLETS_DELAY) {
        *(property == BULLETS_DELAY ? &def.motion.delay : &def.motion.lifetime) =
            tk_arg_duration(call, 1);
    } else if (property == BULLETS_TURN) {
        def.motion.turn = tk_arg_turn(call, 1);
    } else if (property >= BULLETS_RADIUS) {
        *quantity_of_type(&def, property) = tk_arg_fixed(call, 1);
    }
    (void)define_for_script(call, &def);
}

/* The arguments begin: the type, x, y, the angle, the speed and the count. */
static bool read_pattern(tk_host_call *call, tk_volley_def *volley) {
    int32_t count = 0;
    int32_t rows = 1;
    if (!tk_arg_within(call, 5, "the count", 0, TK_MOST_BULLETS, &count)) {
        return false;
    }
    if (tk_host_tag(call) == BULLETS_STREAM) {
        volley->rows = (uint32_t)count;
        volley->row_delay = tk_arg_duration(call, 6);
        volley->row_speed = tk_arg_fixed(call, 7);
        return count != 0;
    }
    size_t next = 6;
    if (tk_host_tag(call) == BULLETS_FAN) {
        int32_t spread = tk_arg_turn(call, next++);
        if (spread < 0 || spread > (int32_t)UINT16_MAX) {
            tk_host_fail(call, "a fan's spread must be from 0 to under 360 degrees");
            return false;
        }
        volley->spread = (tk_angle)(spread ? spread : 1); /* zero would make a ring */
    }
    bool valid = tk_arg_within(call, next, "the count of rows", 0, TK_MOST_BULLETS, &rows);
    volley->count = (uint32_t)count;
    volley->rows = (uint32_t)rows;
    volley->row_speed = tk_arg_fixed(call, next + 1);
    volley->distance = tk_arg_fixed(call, next + 2);
    return valid && count && rows;
}

static void keep_refusal(void *data, const char *message) {
    tk_format(data, TK_MESSAGE_SIZE, "%s", message + sizeof "tk_bullets_fire:");
}

/* A full pool only warns, so that a boss fights on. */
static void script_fire(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    tk_volley_def volley = {.type = type_argument(call, 0),
                            .position = tk_arg_vec(call, 1),
                            .angle = (tk_angle)tk_arg_turn(call, 3),
                            .speed = tk_arg_fixed(call, 4),
                            .count = 1};
    if (!volley.type || !read_pattern(call, &volley)) {
        return;
    }
    char reason[TK_MESSAGE_SIZE];
    world->interceptor = (tk_error_interceptor){keep_refusal, reason};
    tk_status status = tk_bullets_fire(world, &volley);
    tk_intercept_end(world);
    if (status == TK_OK) {
        tk_add_work(world, WORK_OF_BULLET_FIRED * volley.count * volley.rows);
    } else if (status == TK_ERR_CAPACITY) {
        tk_runtime_warning(call->vm, "%s", reason);
    } else {
        tk_host_fail(call, reason);
    }
}

static uint32_t redirect_for_script(tk_host_call *call, const tk_bullet_filter *filter,
                                    int32_t verb) {
    tk_redirect_def redirect = {.from =
                                    verb == BULLETS_VEER ? TK_BEARING_HEADING : TK_BEARING_X_AXIS};
    if (verb == BULLETS_AIM) {
        redirect.from = TK_BEARING_POINT;
        redirect.point = tk_arg_vec(call, 1);
    } else {
        redirect.angle = (tk_angle)tk_arg_turn(call, 1);
    }
    redirect.speed = tk_arg_fixed(call, verb == BULLETS_AIM ? 3 : 2);
    return tk_bullets_redirect(tk_host_world(call), filter, &redirect);
}

static uint32_t order_for_script(tk_host_call *call, const tk_bullet_filter *filter, int32_t verb) {
    tk_world *world = tk_host_world(call);
    switch (verb) {
    case BULLETS_COUNT:
        return tk_bullets_count(world, filter);
    case BULLETS_CANCEL:
        return tk_bullets_cancel(world, filter);
    case BULLETS_FREEZE:
        return tk_bullets_freeze(world, filter, tk_arg_duration(call, 1));
    case BULLETS_BECOME: {
        tk_bullet_type type = type_argument(call, 1);
        return type ? tk_bullets_change_type(world, filter, type, NULL) : 0;
    }
    default:
        return redirect_for_script(call, filter, verb);
    }
}

static void script_order_bullets(tk_host_call *call) {
    tk_bullet_filter filter = filter_argument(call, 0);
    bool in_circle = (tk_host_tag(call) & BULLETS_IN_CIRCLE) != 0;
    if (in_circle) {
        filter.center = tk_arg_vec(call, tk_arg_count(call) - 3);
        filter.radius = tk_arg_fixed(call, tk_arg_count(call) - 1);
    }
    tk_world *world = tk_intercept_begin(call);
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    tk_add_work(world, layer ? WORK_OF_BULLET_SEEN * layer->count : 0);
    uint32_t count = in_circle && !filter.radius
                         ? 0
                         : order_for_script(call, &filter, tk_host_tag(call) & ~BULLETS_IN_CIRCLE);
    tk_intercept_end(world);
    tk_return_long(call, (int32_t)count);
}

#define BULLETS_PROPERTY(declaration, tag)                                                         \
    TK_BIND_PROPERTY_WITH("bullets." declaration, get_bullet_property, set_bullet_property, tag)
#define BULLETS_VOLLEY(name, more, tag)                                                            \
    TK_BIND_FUNCTION_WITH("bullets." name "(x as fixed, y as fixed, angle as fixed, "              \
                          "speed as fixed, count as long" more ")",                                \
                          script_fire, tag)
#define BULLETS_ROWS ", rows as long = 1, faster as fixed = 0, distance as fixed = 0"
#define BULLETS_CIRCLE "centerX as fixed, centerY as fixed, radius as fixed"
#define BULLETS_ORDER(start, tag)                                                                  \
    TK_BIND_FUNCTION_WITH("bullets." start ") as long", script_order_bullets, tag)

static const tk_binding bullet_bindings[] = {
    TK_BIND_TYPE("bullets"),
    TK_BIND_FUNCTION("BulletType(name as string) as bullets", script_bullet_type),
    TK_BIND_FUNCTION("BulletType(name as string, sprite as long, radius as fixed, hits as long, "
                     "damage as long = 1) as bullets",
                     script_bullet_type),
    TK_BIND_FUNCTION("AllBullets(kinds as long = 0) as bullets", script_all_bullets),

    BULLETS_PROPERTY("Sprite as long", BULLETS_SPRITE),
    BULLETS_PROPERTY("Kind as long", BULLETS_KIND),
    BULLETS_PROPERTY("Hits as long", BULLETS_HITS),
    BULLETS_PROPERTY("Damage as long", BULLETS_DAMAGE),
    BULLETS_PROPERTY("Player as long", BULLETS_PLAYER),
    BULLETS_PROPERTY("Margin as long", BULLETS_MARGIN),
    BULLETS_PROPERTY("Radius as fixed", BULLETS_RADIUS),
    BULLETS_PROPERTY("GrazeDistance as fixed", BULLETS_GRAZE),
    BULLETS_PROPERTY("Acceleration as fixed", BULLETS_ACCELERATION),
    BULLETS_PROPERTY("GravityX as fixed", BULLETS_GRAVITY_X),
    BULLETS_PROPERTY("GravityY as fixed", BULLETS_GRAVITY_Y),
    BULLETS_PROPERTY("SpeedLimit as fixed", BULLETS_SPEED_LIMIT),
    BULLETS_PROPERTY("Turn as fixed", BULLETS_TURN),
    BULLETS_PROPERTY("Delay as duration", BULLETS_DELAY),
    BULLETS_PROPERTY("Lifetime as duration", BULLETS_LIFETIME),

    BULLETS_VOLLEY("Ring", BULLETS_ROWS, BULLETS_RING),
    BULLETS_VOLLEY("Fan", ", spread as fixed" BULLETS_ROWS, BULLETS_FAN),
    BULLETS_VOLLEY("Stream", ", gap as duration, faster as fixed = 0", BULLETS_STREAM),

    TK_BIND_PROPERTY_WITH("bullets.Count as long", script_order_bullets, NULL, BULLETS_COUNT),
    BULLETS_ORDER("CountIn(" BULLETS_CIRCLE, BULLETS_COUNT | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Cancel(", BULLETS_CANCEL),
    BULLETS_ORDER("CancelIn(" BULLETS_CIRCLE, BULLETS_CANCEL | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Freeze(time as duration", BULLETS_FREEZE),
    BULLETS_ORDER("FreezeIn(time as duration, " BULLETS_CIRCLE, BULLETS_FREEZE | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Launch(angle as fixed, speed as fixed = 0", BULLETS_LAUNCH),
    BULLETS_ORDER("LaunchIn(angle as fixed, speed as fixed, " BULLETS_CIRCLE,
                  BULLETS_LAUNCH | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Veer(angle as fixed, speed as fixed = 0", BULLETS_VEER),
    BULLETS_ORDER("VeerIn(angle as fixed, speed as fixed, " BULLETS_CIRCLE,
                  BULLETS_VEER | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Aim(x as fixed, y as fixed, speed as fixed = 0", BULLETS_AIM),
    BULLETS_ORDER("AimIn(x as fixed, y as fixed, speed as fixed, " BULLETS_CIRCLE,
                  BULLETS_AIM | BULLETS_IN_CIRCLE),
    BULLETS_ORDER("Become(other as bullets", BULLETS_BECOME),
    BULLETS_ORDER("BecomeIn(other as bullets, " BULLETS_CIRCLE, BULLETS_BECOME | BULLETS_IN_CIRCLE),

    TK_BIND_WAIT_WITH("entity.Graze() as long", &tk_entity_event_wait, TK_FORM_GRAZE),
};

const tk_module tk_bullet_module = TK_MODULE(bullet_bindings);
