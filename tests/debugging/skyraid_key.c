/* Tests that Tab shows and hides Skyraid's task tree. */
#include <string.h>

#include "skyraid/soft/playthrough.h"
#include "support/cases.h"

static bool shows_heading(const host_app *app, bool press_tab) {
    static host_color pixels[SKY_WIDTH * SKY_HEIGHT];
    static host_color expected[SKY_WIDTH * SKY_HEIGHT];
    host_input input = {.key_pressed[HOST_KEY_TAB] = press_tab};
    assert_true(app->step(app->user, &input));
    app->draw(app->user, &(host_canvas){SKY_WIDTH, SKY_HEIGHT, pixels});
    memcpy(expected, pixels, sizeof pixels);
    host_text(&(host_canvas){SKY_WIDTH, SKY_HEIGHT, expected}, 3, 3, "task", 0xFFD860);
    return memcmp(expected, pixels, sizeof pixels) == 0;
}

TEST(tab_shows_and_hides_the_task_tree) {
    static sky_playthrough playthrough;
    tk_world_def def = sky_world_def();
    playthrough.world = tk_world_create(&def);
    sky_start_at_stage(playthrough.world, 1);
    host_app app = sky_playthrough_app(&playthrough);
    assert_false(shows_heading(&app, false));
    assert_true(shows_heading(&app, true));
    assert_true(shows_heading(&app, false));
    assert_false(shows_heading(&app, true));
    tk_world_destroy(playthrough.world);
}
