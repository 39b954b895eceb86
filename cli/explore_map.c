/* The graph that `ticklet explore` builds of a story, and the search of it for traps. */
#include <stdlib.h>
#include <string.h>

#include "explore.h"

static void *require_memory(void *memory) {
    if (!memory) {
        (void)fputs("ticklet: error: out of memory\n", stderr);
        exit(EXIT_ERROR);
    }
    return memory;
}

void *allocate_zeroed(size_t count, size_t size) {
    return require_memory(calloc(count + 1, size));
}

/* The capacity is the next power of two, so it need not be stored. */
void *grow_array(void *items, uint32_t count, size_t size) {
    return count & (count - 1) ? items
                               : require_memory(realloc(items, (count ? count : 1) * size * 2));
}

static void add_story_line(const tk_script_line *line, void *user) {
    story_map *map = user;
    if (line->kind != TK_LINE_STRING) {
        map->lines = grow_array(map->lines, map->line_count, sizeof *map->lines);
        map->lines[map->line_count++] = (story_line){*line, NOWHERE};
    }
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(story_line *const *)a)->line.id, (*(story_line *const *)b)->line.id);
}

void open_story_map(story_map *map, const char *path, tk_bytecode bytecode) {
    *map = (story_map){.path = path};
    (void)tk_bytecode_lines(bytecode.bytes, bytecode.size, add_story_line, map);
    map->lines_by_id = allocate_zeroed(map->line_count, sizeof(story_line *));
    for (uint32_t i = 0; i < map->line_count; i++) {
        map->lines_by_id[i] = &map->lines[i];
    }
    qsort(map->lines_by_id, map->line_count, sizeof(story_line *), compare_ids);
    (void)add_trail(map, NOWHERE, 0);
}

void close_story_map(story_map *map) {
    for (uint32_t i = 0; i < map->finding_count; i++) {
        free(map->findings[i].message);
    }
    free(map->findings);
    free(map->trails);
    free(map->situations);
    free(map->slots);
    free(map->lines);
    free(map->lines_by_id);
}

story_line *find_story_line(const story_map *map, const char *id) {
    story_line *wanted = &(story_line){.line.id = id};
    story_line **found =
        bsearch(&wanted, map->lines_by_id, map->line_count, sizeof(story_line *), compare_ids);
    return found ? *found : NULL;
}

tk_source_place place_of_line(const tk_script_line *line) {
    return (tk_source_place){line->routine, line->file, line->line, line->column};
}

uint32_t add_trail(story_map *map, uint32_t before, uint32_t pick) {
    map->trails = grow_array(map->trails, map->trail_count, sizeof *map->trails);
    map->trails[map->trail_count] = (trail){.before = before, .pick = pick, .situation = NOWHERE};
    return map->trail_count++;
}

/* The slot that has the key's situation, plus one, or else the empty slot for it. */
static uint32_t *slot_of_key(const story_map *map, uint64_t key) {
    uint32_t at = (uint32_t)(key % map->slot_count);
    while (map->slots[at] && map->situations[map->slots[at] - 1].key != key) {
        at = (at + 1) % map->slot_count;
    }
    return &map->slots[at];
}

uint32_t find_situation(story_map *map, uint64_t key) {
    if (map->situation_count >= map->slot_count / 2) {
        free(map->slots);
        map->slot_count = map->slot_count * 2 + 3;
        map->slots = allocate_zeroed(map->slot_count, sizeof *map->slots);
        for (uint32_t i = 0; i < map->situation_count; i++) {
            *slot_of_key(map, map->situations[i].key) = i + 1;
        }
    }
    uint32_t *slot = slot_of_key(map, key);
    if (!*slot) {
        map->situations = grow_array(map->situations, map->situation_count, sizeof(situation));
        map->situations[map->situation_count] = (situation){.key = key};
        *slot = ++map->situation_count;
    }
    return *slot - 1;
}

void add_finding(story_map *map, tk_source_place place, const char *severity, const char *message,
                 uint32_t trail_index) {
    place.file = place.file ? place.file : map->path;
    for (uint32_t i = 0; i < map->finding_count; i++) {
        const finding *known = &map->findings[i];
        if (known->place.line == place.line && known->place.column == place.column &&
            !strcmp(known->place.file, place.file) && !strcmp(known->severity, severity)) {
            return;
        }
    }
    size_t size = strlen(message) + 1;
    map->findings = grow_array(map->findings, map->finding_count, sizeof *map->findings);
    map->findings[map->finding_count++] =
        (finding){place, severity, memcpy(allocate_zeroed(size, 1), message, size), trail_index};
}

/* The situation in which the trail's last pick was made. */
static situation *origin_of(const story_map *map, const trail *way) {
    return &map->situations[map->trails[way->before].situation];
}

/* Goes backwards along the picks, from each situation that has a way out. */
static void spread_ways_out(story_map *map) {
    uint32_t *first_into = allocate_zeroed(map->situation_count, sizeof(uint32_t));
    uint32_t *next_into = allocate_zeroed(map->trail_count, sizeof(uint32_t));
    uint32_t *pending = allocate_zeroed(map->situation_count, sizeof(uint32_t));
    uint32_t count = 0;
    for (uint32_t i = 1; i < map->trail_count; i++) {
        const trail *way = &map->trails[i];
        if (way->situation == NOWHERE) {
            origin_of(map, way)->has_way_out = true;
        } else {
            next_into[i] = first_into[way->situation];
            first_into[way->situation] = i;
        }
    }
    for (uint32_t i = 0; i < map->situation_count; i++) {
        map->situations[i].has_way_out |= !map->situations[i].is_explored;
        pending[count] = i;
        count += map->situations[i].has_way_out;
    }
    while (count) {
        for (uint32_t i = first_into[pending[--count]]; i; i = next_into[i]) {
            situation *origin = origin_of(map, &map->trails[i]);
            if (!origin->has_way_out) {
                origin->has_way_out = true;
                pending[count++] = (uint32_t)(origin - map->situations);
            }
        }
    }
    free(first_into);
    free(next_into);
    free(pending);
}

void find_traps(story_map *map) {
    spread_ways_out(map);
    for (uint32_t i = 0; i < map->trail_count; i++) {
        const trail *way = &map->trails[i];
        if (way->situation == NOWHERE || map->situations[way->situation].has_way_out) {
            continue;
        }
        if (i == 0) {
            add_finding(map, map->situations[way->situation].place, "dead end",
                        "no picks lead from this first choice to an ending", i);
        } else if (origin_of(map, way)->has_way_out) {
            add_finding(map, way->place, "dead end", "after this pick, no picks lead to an ending",
                        i);
        }
    }
}
