/* What the files of `ticklet explore` share. */
#ifndef TICKLET_CLI_EXPLORE_H
#define TICKLET_CLI_EXPLORE_H

#include "cli.h"

#define NOWHERE UINT32_MAX

/* A pick is an option's index, or this, which lets time pass. */
enum { PICK_WAIT = TK_MAX_OPTIONS };

/* A way into the story: the way to a choice, and the pick there. Trail 0 is the beginning. */
typedef struct trail {
    uint32_t before, pick;
    uint32_t situation;    /* where it leads; NOWHERE if to no choice */
    tk_source_place place; /* of the option that was picked, or else of its choice */
} trail;

/* A state of the story at a choice. Many trails may lead to one. */
typedef struct situation {
    uint64_t key;
    uint32_t tries;       /* how many trails to it have been given a snapshot */
    uint32_t last_random; /* the next random number, on the latest of those */
    bool is_explored;
    bool has_way_out; /* to an ending, to a fault that is reported, or to what is unexplored */
    tk_source_place place;
} situation;

typedef struct story_line {
    tk_script_line line;
    uint32_t trail; /* the first on which it was said or offered, or NOWHERE */
} story_line;

typedef struct finding {
    tk_source_place place;
    const char *severity;
    char *message;
    uint32_t trail;
} finding;

typedef struct story_map {
    const char *path;
    trail *trails;
    situation *situations;
    story_line *lines; /* in the order of the source */
    finding *findings;
    uint32_t trail_count, situation_count, line_count, finding_count;
    uint32_t *slots; /* a hash table of the situations, with twice as many slots or more */
    uint32_t slot_count;
    story_line **lines_by_id;
    const char *spent_budget; /* null if every pick was tried */
} story_map;

/* Makes room for one more item after `count`. These end the program if memory runs out. */
void *grow_array(void *items, uint32_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);

void open_story_map(story_map *map, const char *path, tk_bytecode bytecode);
void close_story_map(story_map *map);
uint32_t add_trail(story_map *map, uint32_t before, uint32_t pick);

/* Adds it, with no tries, if it is new. */
uint32_t find_situation(story_map *map, uint64_t key);

/* Null if the script has no line with this id. */
story_line *find_story_line(const story_map *map, const char *id);
tk_source_place place_of_line(const tk_script_line *line);

/* Keeps only the first finding of each severity at a place. The message is copied. */
void add_finding(story_map *map, tk_source_place place, const char *severity, const char *message,
                 uint32_t trail_index);

/* Adds a finding for each choice from which on no picks lead out. */
void find_traps(story_map *map);

/* Equal for two worlds whose stories stand at the same point. */
uint64_t situation_key(const tk_world *world, const tk_story_hasher *hasher);

/* Prints the findings, the lines never reached and a summary. True if nothing is wrong. */
bool report_story(const story_map *map);

#endif
