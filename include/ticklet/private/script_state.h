/* Private: the structs that the interpreter and native code both work on. */
#ifndef TICKLET_PRIVATE_SCRIPT_STATE_H
#define TICKLET_PRIVATE_SCRIPT_STATE_H
#ifndef __cplusplus

#include "host_call.h"
#include "next.h"

/* The header of every string, array and record; see src/vm/object.h. */
typedef struct tk_private_object {
    uint32_t ref_count;
    uint32_t length; /* in bytes, slots or elements */
    uint32_t type;   /* an index in the types section; for a string, zero or the value below */
} tk_private_object;

/* A short string that has been found to be all ASCII, so that a character is a byte. */
#define TK_PRIVATE_ASCII 0x10000U

typedef struct tk_private_array {
    tk_private_object object;
    uint32_t items; /* the ref of the heap block that holds the elements, or zero */
} tk_private_array;

/* An import of the bytecode, with the host's binding that matches it. */
typedef struct tk_private_import {
    const tk_binding *binding;
    tk_host_fn *fn;       /* what CALL_HOST calls: a function, a getter or a setter */
    const uint8_t *kinds; /* the result's kind, then each argument's */
    uint8_t count;        /* of arguments */
    bool is_method;       /* the first argument is the receiver, which must not be none */
    uint8_t built_in;     /* which of those that run inline it is, or zero */
} tk_private_import;

/* The start of a tk_script: what its code needs as it runs. */
typedef struct tk_private_run {
    char *world;
    int64_t *work; /* the world's count of the work that is left */
    const uint8_t *code;
    const tk_private_import *imports;
    uint32_t *globals; /* the words, then the references */
    /* For CALL. The stack is empty unless a routine is running. */
    uint32_t *stack_top, *stack_end;
    uint32_t result[2]; /* on its way from one native routine to another; a reference is owned */
} tk_private_run;

/* A running script's state, from when it is entered until it waits, returns or fails. It lives on
 * the C stack: all that outlasts a wait is in the frames. */
typedef struct tk_private_vm {
    tk_world *world;
    tk_script *script;
    tk_self *self;                     /* the running task, or null outside a task */
    uint32_t *frame;                   /* the running frame */
    uint32_t *base_frame;              /* the innermost frame that is not on the script's stack */
    const uint8_t *pc;                 /* the running instruction */
    const struct tk_code_range *range; /* if set, it stops when base_frame leaves this */
    const uint32_t *native_base;       /* the stack's top when native code was last entered */
    const tk_private_ref *task; /* for native code: it reads as zero once the task has ended */
    int32_t fuel;               /* what is left of max_instructions */
    uint32_t result[2];         /* the value being returned; if it is a reference, the VM owns it */
} tk_private_vm;

#endif
#endif
