/* What the recorder and the player agree on. docs/formats.md explains it. */
#ifndef TICKLET_REPLAY_REPLAY_FORMAT_H
#define TICKLET_REPLAY_REPLAY_FORMAT_H

#include "state_diff.h"
#include "step_observer.h"

#define TK_REPLAY_FORMAT ((tk_file_format){"replay", "\x89TKR", TK_REPLAY_VERSION, "HEADINPTchck"})

typedef struct tk_input_change {
    uint32_t frame, lane, value;
} tk_input_change;

typedef enum tk_check_kind {
    TK_CHECK_HASH,
    TK_CHECK_WHOLE,    /* with a portrait that stands alone */
    TK_CHECK_RELATIVE, /* with one that follows from that of the check before */
} tk_check_kind;

typedef struct tk_replay_check {
    uint32_t frame, hash, kind;
    size_t start, size; /* of its portrait */
} tk_replay_check;

#endif
