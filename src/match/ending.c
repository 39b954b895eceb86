/* Ends a match on one machine, and tells the game. */
#include "ending.h"

void tk_match_conclude(tk_match *match, tk_match_ending ending, const char *format, ...) {
    if (tk_is_over(match)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(match->message, sizeof match->message, format, &arguments);
    va_end(arguments);
    match->info.state = TK_MATCH_OVER;
    match->info.ending = ending;
    match->greeting_due = false;

    /* A machine that has asked to join may have been given a place without hearing of it yet. */
    bool may_have_place = match->world && ending < TK_ENDING_DROPPED;
    TK_EACH_OPEN_LINK (tk_peer_link, link, match) {
        link->updates_left = may_have_place ? TK_LAST_COPIES : 0;
        link->inquiry_due = false;
    }
}

tk_status tk_match_refuse(const tk_match *match, tk_status status, const char *format, ...) {
    char message[TK_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(message, sizeof message, format, &arguments);
    va_end(arguments);
    if (match->world) {
        return tk_refuse(match->world, status, "%s", message);
    }
    tk_refuse_def(&(tk_world_def){.on_error = match->def.on_error}, status, "%s", message);
    return status;
}

tk_status tk_match_report_ending(tk_match *match) {
    tk_match_ending ending = match->info.ending;
    if (ending <= TK_ENDING_LEFT) {
        return TK_OK;
    }
    tk_status status = ending >= TK_ENDING_WRONG_GAME ? TK_ERR_FORMAT : TK_ERR_NETWORK;
    status = ending == TK_ENDING_DESYNC ? TK_ERR_DESYNC : status;
    if (match->ending_reported) {
        return status;
    }
    match->ending_reported = true;
    return tk_match_refuse(match, status, "match: %s", match->message);
}
