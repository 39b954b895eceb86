/* How a match ends on one machine, and how the game is told. */
#ifndef TICKLET_MATCH_ENDING_H
#define TICKLET_MATCH_ENDING_H

#include "match_state.h"

/* Ends the match, unless it is over already, and has the other machines told. */
void tk_match_conclude(tk_match *match, tk_match_ending ending, const char *format, ...)
    TK_FORMAT(3, 4);

/* Tells the world's on_error, or the def's while there is no world. Returns the status. */
tk_status tk_match_refuse(const tk_match *match, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* The status of a match that is over. A bad one goes to on_error the first time. */
tk_status tk_match_report_ending(tk_match *match);

#endif
