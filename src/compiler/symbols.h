/* Types, symbols and callees: what the checker learns about a program and attaches to its AST. */
#ifndef TICKLET_COMPILER_SYMBOLS_H
#define TICKLET_COMPILER_SYMBOLS_H

#include "ast.h"

/* Up to TK_TY_ROUTINE these equal the kinds of value that the bytecode passes to the host. */
typedef enum tk_type_kind {
    TK_TY_VOID,
    TK_TY_LONG,
    TK_TY_FIXED,
    TK_TY_BOOL,
    TK_TY_STRING,
    TK_TY_DURATION,
    TK_TY_HANDLE,
    TK_TY_ROUTINE,
    TK_TY_ARRAY,
    TK_TY_RECORD,
    TK_TY_ENUM,
    TK_TY_NONE,  /* of `none` and `[]`, until they are converted to the type that is needed */
    TK_TY_ERROR, /* converts to and from any type, so that one mistake gives one message */
    TK_TY_COUNT
} tk_type_kind;

_Static_assert((int)TK_TY_HANDLE == (int)TK_VALUE_HANDLE &&
                   (int)TK_TY_ROUTINE == (int)TK_KIND_ROUTINE,
               "a type's kind is written to bytecode as it is");

/* There is one tk_type for each type, so types compare as pointers. */
typedef struct tk_type {
    tk_type_kind kind;
    const char *name;
    struct tk_type *element;         /* an array's element type; otherwise null */
    struct tk_type *array;           /* the type "array of this", once it has been needed */
    struct tk_type *key, *value;     /* a map's; otherwise null. A map's kind is TK_TY_RECORD */
    struct tk_type *maps, *next_map; /* the list of the maps whose value is of this type */
    struct tk_symbol *members;       /* a record's fields, or a handle's methods and properties */
    const tk_ast *definition;        /* of a record or an enum */
    bool is_incomplete;              /* a record whose fields have not all been checked */
    uint32_t depth;       /* how deeply arrays and records nest in it; zero for other types */
    uint32_t words, refs; /* a record's size, in words and in references */
    uint32_t index; /* in the bytecode's type table; zero until it is added. An enum's number */
} tk_type;

typedef enum tk_symbol_kind {
    TK_SYMBOL_CONSTANT,
    TK_SYMBOL_GLOBAL,
    TK_SYMBOL_LOCAL,
    TK_SYMBOL_FIELD,
    TK_SYMBOL_ROUTINE, /* the script's or the host's; also a property or a named object */
    TK_SYMBOL_WAIT_ERR /* the built-in WaitErr */
} tk_symbol_kind;

/* What a name stands for. */
typedef struct tk_symbol {
    tk_symbol_kind kind;
    tk_interned *interned;
    const char *name;         /* as its declaration spells it */
    tk_position at;           /* no source for a name of the language's own, or an undeclared one */
    tk_type *type;            /* null until its definition has been checked */
    tk_ast *value;            /* a constant's value, or a parameter's default */
    struct tk_callee *callee; /* of a routine */
    const tk_ast *was;        /* a variable's old names */
    uint32_t slot;   /* its register, global or field, counted among words or among references */
    uint32_t length; /* the initial length of a field that is an array */
    uint32_t scope;  /* the depth of its scope; zero for a global */
    struct tk_symbol *shadowed; /* what its name means outside its scope */
    struct tk_symbol *next;     /* the next member of its type, or the symbol entered before it */
} tk_symbol;

/* Something to call: a script's routine, or one of the host's bindings. */
typedef struct tk_callee {
    const tk_ast *definition;                /* a TK_AST_ROUTINE or a TK_AST_BINDING */
    tk_symbol *parameters[TK_MAX_ARGUMENTS]; /* a method's first is its object */
    uint32_t parameter_count;
    uint32_t required_count; /* of parameters that have no default */
    tk_type *result;
    bool waits;
    bool is_variadic;      /* its last parameter repeats */
    bool is_used_constant; /* a host's constant whose value the script uses */
    bool is_value;         /* a routine whose name the script uses as a value */
    bool jumps, is_jump_target;
    tk_symbol *visits;       /* the global that counts its visits, or null */
    char import_kind;        /* a binding's TK_IMPORT_ letter; zero for a script's routine */
    uint32_t index;          /* of a script's routine, in the bytecode */
    uint32_t signature_hash; /* of a binding; zero until a statement's hash needs it */
    struct tk_callee *next_overload; /* an earlier binding of the same name */
} tk_callee;

/* True for a type whose values are on the heap, and are held in reference registers. */
static inline bool tk_is_ref_type(const tk_type *type) {
    return type->kind == TK_TY_STRING || type->kind == TK_TY_ARRAY || type->kind == TK_TY_RECORD;
}

/* True for a reference type that assignment copies. A string never changes, so it is shared. */
static inline bool tk_is_object_type(const tk_type *type) {
    return type->kind == TK_TY_ARRAY || type->kind == TK_TY_RECORD;
}

/* How many registers a value takes: two words for a handle or a duration, and otherwise one. */
static inline uint32_t tk_width_of(const tk_type *type) {
    return type->kind == TK_TY_HANDLE || type->kind == TK_TY_DURATION ? 2 : 1;
}

static inline bool tk_has_type_kind(const tk_ast *node, tk_type_kind kind) {
    return node->type->kind == kind;
}

static inline bool tk_is_numeric(const tk_ast *node) {
    return tk_has_type_kind(node, TK_TY_LONG) || tk_has_type_kind(node, TK_TY_FIXED);
}

static inline bool tk_is_waiting_call(const tk_ast *node) {
    return node->kind == TK_AST_CALL && node->callee->waits;
}

/* True for a binding that is read like a variable: a property, a named object or a constant. */
static inline bool tk_is_property(const tk_callee *callee) {
    return callee->import_kind == TK_IMPORT_GETTER || callee->import_kind == TK_IMPORT_OBJECT ||
           callee->import_kind == TK_IMPORT_CONSTANT;
}

#endif
