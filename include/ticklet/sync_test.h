/* The sync test finds state that a game keeps outside its world. */
#ifndef TICKLET_SYNC_TEST_H
#define TICKLET_SYNC_TEST_H

#include "base.h"

/* While a sync test exists, every tk_step rolls back, runs again and compares the two runs. If they
 * differ, the step tells on_error what differed and returns TK_ERR_DESYNC. The world continues from
 * the second run. */
typedef struct tk_sync_test tk_sync_test;

#define TK_MAX_SYNC_DEPTH 64

typedef struct tk_sync_test_def {
    /* How many frames each step rolls back. With 2 or more, the test also finds changes, other than
     * input, that the host makes between steps. Default: 1. */
    uint32_t depth;
} tk_sync_test_def;

#define TK_DIFFERENCE_TEXT 48

/* The first thing that differed between two runs of a frame. */
typedef struct tk_difference {
    uint32_t frame;
    char kind[TK_DIFFERENCE_TEXT];  /* "task", "entity" and so on; "" if only the hash is known */
    uint32_t slot;                  /* the object's slot */
    char name[TK_DIFFERENCE_TEXT];  /* the object's name; may be "" */
    char field[TK_DIFFERENCE_TEXT]; /* "exists" if only one run has the object */
    uint32_t expected, actual;      /* the field's value in each run */
} tk_difference;

TK_BEGIN_DECLS

/* A null def picks all defaults. Null if refused. Not inside a step. */
TK_API tk_sync_test *tk_sync_test_create(tk_world *world, const tk_sync_test_def *def);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_sync_test_destroy(tk_sync_test *test);

/* Returns the first difference that the test found, or null. */
TK_API const tk_difference *tk_sync_test_difference(const tk_sync_test *test);

TK_END_DECLS

#endif
