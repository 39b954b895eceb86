/* Draws the task tree as a table over the game. */
#include "task_view.h"

#include <stdio.h>
#include <string.h>
#include <ticklet/ticklet.h>

#include "host/font.h"

/* Where the columns begin, or for numbers where they end. */
enum { NAME_X = 3, WAIT_X = 96, PLACE_X = 168, LEFT_X = 282, STACK_X = 317 };
enum { INDENT = 6, ROW_HEIGHT = HOST_FONT_HEIGHT + 1 };
enum { HEADING = 0xFFD860, ACTIVE = 0xFFFFFF, DISMISSED = 0xFF9070, PAUSED = 0x9098B0 };

typedef struct task_view {
    const tk_world *world;
    host_canvas *canvas;
    int y;
    unsigned hidden;
} task_view;

static void draw_row(task_view *view, int indent, const char *const cells[5], host_color color) {
    host_text(view->canvas, NAME_X + indent, view->y, cells[0], color);
    host_text(view->canvas, WAIT_X, view->y, cells[1], color);
    host_text(view->canvas, PLACE_X, view->y, cells[2], color);
    host_text(view->canvas, LEFT_X - host_text_width(cells[3]), view->y, cells[3], color);
    host_text(view->canvas, STACK_X - host_text_width(cells[4]), view->y, cells[4], color);
    view->y += ROW_HEIGHT;
}

static void draw_task(const tk_task_info *info, uint32_t depth, void *data) {
    task_view *view = data;
    if (view->y + 2 * ROW_HEIGHT > view->canvas->height) {
        view->hidden++;
        return;
    }
    char place[48] = "";
    char left[16] = "";
    char stack[16];
    if (info->file) {
        const char *slash = strrchr(info->file, '/');
        snprintf(place, sizeof place, "%s:%u", slash ? slash + 1 : info->file,
                 (unsigned)info->line);
    }
    if (info->timed) {
        snprintf(left, sizeof left, "%u",
                 (unsigned)(info->until - tk_group_now(view->world, info->group)));
    }
    snprintf(stack, sizeof stack, "%u", (unsigned)tk_task_stack_peak(view->world, info->task));
    const char *wait = *info->call ? info->call + strlen("tk_") : "ready";
    draw_row(view, (int)depth * INDENT, (const char *[]){info->name, wait, place, left, stack},
             info->paused      ? PAUSED
             : info->dismissed ? DISMISSED
                               : ACTIVE);
}

void sky_draw_tasks(const tk_world *world, host_canvas *canvas) {
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        canvas->pixels[i] = canvas->pixels[i] >> 2 & 0x3F3F3F;
    }
    task_view view = {.world = world, .canvas = canvas, .y = 3};
    draw_row(&view, 0, (const char *[]){"task", "waits in", "at", "jiffies", "stack"}, HEADING);
    tk_tasks_visit(world, draw_task, &view);
    if (view.hidden) {
        char more[32];
        snprintf(more, sizeof more, "and %u more", view.hidden);
        host_text(canvas, NAME_X, view.y, more, HEADING);
    }
}
