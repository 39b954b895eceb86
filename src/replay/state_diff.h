/* Finding the first field in which two runs differ.\n\n A dump is encoded as its differences from a
 * guess: that each object is still there, and each field has changed by as much as it did last
 * time. So steady motion costs almost nothing. */
#ifndef TICKLET_REPLAY_STATE_DIFF_H
#define TICKLET_REPLAY_STATE_DIFF_H

#include "state_dump.h"

/* Appends the encoded dump. False if there is no memory. */
bool tk_state_dump_write(const tk_state_dump *dump, tk_buffer *out);

/* Compares a dump with one that was encoded against the same earlier dump, which may be null. If
 * they differ, returns false and fills in all of `difference` but the frame. */
bool tk_state_dump_matches(const tk_state_dump *dump, const tk_state_dump *earlier,
                           tk_reader written, tk_difference *difference);

/* Writes the object and a colon, as in "task 3 (boss): ", or nothing if it is not known. */
void tk_name_differing_object(const tk_difference *difference, char object[TK_MESSAGE_SIZE]);

/* Tells on_error, in the name of `who`, and returns TK_ERR_DESYNC. */
tk_status tk_report_difference(const tk_world *world, const tk_difference *difference,
                               const char *who, const char *advice);

#endif
