/* Usage: bullet_picture SCRIPT ROUTINE
 * Runs the routine for three seconds, and prints what is then in the field as SVG. */
#include <stdio.h>

#include <ticklet/ticklet.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { SIDE = 320, STEPS = 180, MOST_SPRITES = 4096 };

static const char *const colours[] = {"#ff5d9e", "#45b8ff", "#ffc145", "#5fe08a"};

static double pixels(tk_fixed value) {
    return (double)value / TK_FIXED_ONE;
}

static void print_entities(const tk_world *world) {
    tk_sprite sprites[8];
    size_t count = tk_draw_list(world, sprites, COUNT_OF(sprites));
    for (const tk_sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        printf("<rect x='%.1f' y='%.1f' width='%d' height='%d' rx='3' fill='#e8ecff'/>\n",
               pixels(sprite->corner.x), pixels(sprite->corner.y), sprite->size.width,
               sprite->size.height);
    }
}

/* Each type is a grain that points along x, which each of its bullets moves and turns. */
static size_t print_bullets(const tk_world *world) {
    static tk_bullet_sprite sprites[MOST_SPRITES];
    printf("<defs>\n");
    for (tk_bullet_type type = 1; tk_bullet_type_definition(world, type).name; type++) {
        tk_bullet_type_def def = tk_bullet_type_definition(world, type);
        double radius = pixels(def.radius);
        printf("<g id='t%d'><ellipse rx='%.1f' ry='%.1f' fill='%s'/>", type, radius * 1.4,
               radius * 0.9, colours[def.sprite % COUNT_OF(colours)]);
        printf("<ellipse rx='%.1f' ry='%.1f' fill='#fff'/></g>\n", radius * 0.7, radius * 0.35);
    }
    printf("</defs>\n");
    size_t count = tk_bullet_draw_list(world, NULL, sprites, MOST_SPRITES);
    for (const tk_bullet_sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        printf("<use href='#t%d' transform='translate(%.1f %.1f)rotate(%d)'/>\n", sprite->type,
               pixels(sprite->position.x), pixels(sprite->position.y),
               sprite->facing * 360 / 65536);
    }
    return count;
}

int main(int argc, char **argv) {
    static const tk_module *const modules[] = {&tk_core_module, &tk_entity_module,
                                               &tk_bullet_module};
    if (argc != 3) {
        fprintf(stderr, "Usage: bullet_picture SCRIPT ROUTINE\n");
        return 2;
    }
    tk_bytecode code = tk_compile(
        &(tk_compile_def){.path = argv[1], .modules = modules, .module_count = COUNT_OF(modules)});
    tk_world *world = tk_world_create(&(tk_world_def){.frame = TK_HZ(60)});
    tk_script_def def = {.bytecode = code.bytes,
                         .bytecode_size = code.size,
                         .modules = modules,
                         .module_count = COUNT_OF(modules)};
    tk_script *script = world && code.bytes ? tk_script_load(world, &def) : NULL;
    size_t count = 0;
    if (script) {
        tk_set_field(world, (tk_box){0, 0, SIDE, SIDE});
        tk_script_spawn(script, argv[2], NULL, 0);
        for (int step = 0; step < STEPS; step++) {
            tk_step(world);
        }
        printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'>\n", SIDE, SIDE);
        printf("<rect width='100%%' height='100%%' fill='#12142b'/>\n");
        print_entities(world);
        count = print_bullets(world);
        printf("</svg>\n");
    }
    tk_world_destroy(world);
    tk_bytecode_free(code);
    return count == 0;
}
