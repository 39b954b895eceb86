/* A world's description, kept so that another run can be compared with it, field by field.
 *
 * A portrait is written as its differences from a guess: that each object is still there, and each
 * field has changed by as much as it did last time. So steady motion costs almost nothing. */
#ifndef TICKLET_REPLAY_STATE_DIFF_H
#define TICKLET_REPLAY_STATE_DIFF_H

#include "state_dump.h"

/* Appends it. False if there is no memory. */
bool tk_state_dump_write(const tk_state_dump *dump, tk_buffer *out);

/* Compares it with one that was written after the same earlier portrait. False if they differ, and
 * then it fills in all but the frame. `earlier` may be null. */
bool tk_state_dump_matches(const tk_state_dump *dump, const tk_state_dump *earlier,
                           tk_reader written, tk_difference *difference);

/* Tells on_error, in the name of `who`, and returns TK_ERR_DESYNC. */
tk_status tk_report_difference(const tk_world *world, const tk_difference *difference,
                               const char *who, const char *advice);

#endif
