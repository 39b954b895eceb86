/* Every refusal of the stage: its status, and its message as a format. */
#ifndef TICKLET_STAGE_STAGE_MESSAGES_H
#define TICKLET_STAGE_STAGE_MESSAGES_H

#define TK_E_SPOT TK_ERR_ARGUMENT, "%s: %d, %d is off the stage: each must be -%d to %d"
#define TK_E_BOX_NUMBER TK_ERR_ARGUMENT, "%s: invalid walkbox %d: must be 1 or more"
#define TK_E_BOX_SHAPE TK_ERR_ARGUMENT, "%s: invalid walkbox %d: %s"
#define TK_E_BOX_CORNERS TK_ERR_ARGUMENT, "%s: walkbox %d has %zu corners; it must have 3 to %d"
#define TK_E_BOXES_FULL TK_ERR_CAPACITY, "%s: a scene holds at most %d walkboxes"
#define TK_E_JUNCTIONS                                                                             \
    TK_ERR_CAPACITY, "%s: the edges of the walkboxes meet in more than %d places; use fewer boxes"
#define TK_E_ACTOR_GONE                                                                            \
    TK_ERR_ARGUMENT, "%s: the actor has been removed, or has ended with its scene"
#define TK_E_NO_ACTOR TK_ERR_ARGUMENT, "%s: the actor is none"
#define TK_E_ACTOR_SPEED TK_ERR_ARGUMENT, "%s: an actor's speed must be above zero"
#define TK_E_FACING TK_ERR_ARGUMENT, "%s: invalid facing %d"
#define TK_E_LONG_TEXT TK_ERR_ARGUMENT, "%s: the %s is longer than %d bytes"
#define TK_E_OPTION_COUNT TK_ERR_ARGUMENT, "%s: %zu options; there must be 1 to %d"
#define TK_E_NO_OPTION TK_ERR_ARGUMENT, "%s: every option is empty"
#define TK_E_NOT_OFFERED TK_ERR_ARGUMENT, "tk_input_pick: option %zu is not on offer"
#define TK_E_HELD_LINES TK_ERR_CAPACITY, "tk_input_hold_line: over %d lines are being spoken"
#define TK_E_STAGE_INPUT TK_ERR_ARGUMENT, "tk_set_stage_input: %u is not from tk_stage_input"

#endif
