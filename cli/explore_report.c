/* What `ticklet explore` prints. */
#include <stdlib.h>
#include <string.h>

#include "explore.h"

static void print_place(tk_source_place place) {
    if (place.line) {
        (void)printf("%s:%lu:%lu: ", place.file, (unsigned long)place.line,
                     (unsigned long)place.column);
    } else {
        (void)printf("%s: ", place.file);
    }
}

static void print_picks(const story_map *map, uint32_t last) {
    uint32_t count = 0;
    for (uint32_t at = last; at; at = map->trails[at].before) {
        count++;
    }
    uint32_t *picks = allocate_zeroed(count, sizeof *picks);
    for (uint32_t at = last, i = count; at; at = map->trails[at].before) {
        picks[--i] = map->trails[at].pick;
    }
    (void)fputs(count ? "  picks:" : "  before any pick", stdout);
    for (uint32_t i = 0; i < count; i++) {
        if (picks[i] == PICK_WAIT) {
            (void)fputs(" wait", stdout);
        } else {
            (void)printf(" %lu", (unsigned long)picks[i] + 1);
        }
    }
    (void)putchar('\n');
    free(picks);
}

/* No picks lead to such a line, so those to the last line above it in its routine are given. */
static uint32_t report_unreached_lines(const story_map *map) {
    const story_line *above = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->line_count; i++) {
        const tk_script_line *line = &map->lines[i].line;
        if (map->lines[i].trail != NOWHERE) {
            above = &map->lines[i];
            continue;
        }
        count++;
        print_place(place_of_line(line));
        (void)printf("%s: %s%s%s\n", map->spent_budget ? "not reached yet" : "never reached",
                     line->kind == TK_LINE_OPTION ? "option" : line->speaker,
                     line->kind == TK_LINE_NARRATION ? "" : ": ", line->pattern);
        if (above && !strcmp(above->line.routine, line->routine)) {
            (void)printf("  line %lu is the nearest above it that is reached\n",
                         (unsigned long)above->line.line);
            print_picks(map, above->trail);
        }
    }
    return count;
}

static void print_count(uint32_t count, const char *noun, const char *after) {
    (void)printf("%lu %s%s%s", (unsigned long)count, noun, count == 1 ? "" : "s", after);
}

bool report_story(const story_map *map) {
    uint32_t dead_ends = 0;
    uint32_t errors = 0;
    for (uint32_t i = 0; i < map->finding_count; i++) {
        const finding *found = &map->findings[i];
        dead_ends += !strcmp(found->severity, "dead end");
        errors += !strcmp(found->severity, "error");
        print_place(found->place);
        (void)printf("%s: %s\n", found->severity, found->message);
        print_picks(map, found->trail);
    }
    uint32_t unreached = report_unreached_lines(map);
    print_count(map->trail_count - 1, "pick", " in ");
    print_count(map->situation_count, "situation", "");
    if (map->spent_budget) {
        (void)printf(", and more are left: %s\n", map->spent_budget);
    } else {
        (void)puts(", which is all of them");
    }
    (void)printf("%lu of ", (unsigned long)(map->line_count - unreached));
    print_count(map->line_count, "line", " reached, ");
    print_count(dead_ends, "dead end", ", ");
    print_count(errors, "error", "\n");
    return !dead_ends && !errors && !unreached;
}
