/* What recording and playback share of the replay format. docs/formats.md explains it. */
#ifndef TICKLET_REPLAY_REPLAY_FORMAT_H
#define TICKLET_REPLAY_REPLAY_FORMAT_H

#include "state_diff.h"
#include "step_observer.h"

#define TK_REPLAY_FORMAT ((tk_file_format){"replay", "\x89TKR", TK_REPLAY_VERSION, "HEADINPTchck"})

typedef struct tk_input_change {
    uint32_t frame; /* the first that has the new input */
    uint32_t lane;  /* an index into tk_frame_input */
    uint32_t value; /* the bits that flipped */
} tk_input_change;

typedef enum tk_check_kind {
    TK_CHECK_HASH,
    TK_CHECK_WHOLE,    /* with a state dump that stands alone */
    TK_CHECK_RELATIVE, /* with a dump relative to that of the check before */
} tk_check_kind;

typedef struct tk_replay_check {
    uint32_t frame, hash;
    uint32_t kind;      /* a tk_check_kind */
    size_t start, size; /* where its encoded dump lies, in bytes */
} tk_replay_check;

#endif
