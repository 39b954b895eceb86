/* Every message of the compiler. Each macro is two arguments for tk_error or tk_warning: a code,
 * and a format that holds the message, a newline and the likely fix. Each code has a script in
 * tests/scripts that provokes it. */
#ifndef TICKLET_COMPILER_DIAGNOSTIC_MESSAGES_H
#define TICKLET_COMPILER_DIAGNOSTIC_MESSAGES_H

/* Files. */
#define TK_D_UNREADABLE                                                                            \
    "unreadable", "cannot read %s: %s\nan include is found from the file that names it"
#define TK_D_UNREADABLE_MAIN "unreadable", "cannot read it: %s\n"
#define TK_D_SOURCE_SIZE                                                                           \
    "source-size", "the source, with its includes, is over %d bytes\nsplit it into scripts that "  \
                   "are loaded separately"
#define TK_D_UTF16 "utf-16", "the file is UTF-16 or UTF-32\nsave it as UTF-8"
#define TK_D_BINARY                                                                                \
    "binary", "the file is not text: it has a zero byte\ngive the script's source, saved as UTF-8"
#define TK_D_INCLUDE_DEPTH                                                                         \
    "include-depth", "includes nest over %d deep\ninclude the files from the main one"
#define TK_D_INCLUDE_CYCLE                                                                         \
    "include-cycle", "%s includes itself, directly or through other files\nremove this include; "  \
                     "all files see each other's names"

/* Characters. */
#define TK_D_ENCODING "encoding", "the byte 0x%02X is not UTF-8\nsave the file as UTF-8"
#define TK_D_CURLY_QUOTE                                                                           \
    "curly-quote",                                                                                 \
        "this is a curly quote\ntype a straight %c, and turn off smart quotes in the editor"
#define TK_D_CHARACTER "character", "the character U+%04X has no meaning here\n%s"
#define TK_D_FOREIGN "foreign-syntax", "%s is not part of this language\n%s"
#define TK_D_OPEN_STRING                                                                           \
    "open-string", "this string does not end on its line\nclose it with \"; inside a string, "     \
                   "write a quote as \"\""
#define TK_D_INNER_QUOTE                                                                           \
    "inner-quote", "this quote ends the string\ninside a string, write a quote twice, as in "      \
                   "\"say \"\"no\"\"\""
#define TK_D_BACKSLASH_QUOTE                                                                       \
    "backslash-quote", "a backslash does not keep a quote from ending the string\nleave the "      \
                       "backslash out and write the quote twice, as in \"say \"\"no\"\"\""
#define TK_D_LONG_STRING                                                                           \
    "long-string", "this string is over %d bytes\nsplit it, and join the parts with &"
#define TK_D_LONG_NAME "long-name", "this name is over %d bytes\nshorten it"

/* Grammar. */
#define TK_D_EXPECTED "expected", "expected %s, but found %s\n%s"
#define TK_D_LINE_BREAK                                                                            \
    "line-break",                                                                                  \
        "a line cannot end %s\na statement goes on to the next line only after a comma; %s"
#define TK_D_RESERVED "reserved", "'%s' is a reserved word\nchoose another name"
#define TK_D_UNCLOSED "unclosed", "this %s is never closed\nadd '%s'"
#define TK_D_STRAY                                                                                 \
    "stray", "'%s' has no %s to belong to\nremove it, or look for a block that is closed too "     \
             "early"
#define TK_D_WRONG_NEXT                                                                            \
    "wrong-next", "this next closes the loop over %s, not %s\nwrite 'next %s', or only 'next'"
#define TK_D_AFTER_ELSE "after-else", "nothing can follow the else\nmove the else to the end"
#define TK_D_OUTSIDE                                                                               \
    "outside-routine",                                                                             \
        "a statement must be inside a routine\nput it between SUB WAIT Main and END SUB"
#define TK_D_INSIDE "inside-routine", "'%s' cannot be inside a routine\nmove it above the routine"
#define TK_D_ONE_LINE_BLOCK                                                                        \
    "one-line-block", "a block cannot follow then on the same line\nstart it on a new line, and "  \
                      "close the if with 'end if'"
#define TK_D_BLOCK_DEPTH "block-depth", "blocks nest over %d deep\nmove the inner ones to a routine"
#define TK_D_EXPRESSION_DEPTH                                                                      \
    "expression-depth", "this expression nests over %d deep\nwork out its parts in variables"

/* Names. */
#define TK_D_UNKNOWN_NAME "unknown-name", "'%s' is not declared\n%s"
#define TK_D_UNKNOWN_TYPE "unknown-type", "there is no type '%s'\n%s"
#define TK_D_UNKNOWN_MEMBER "unknown-member", "%s has no '%s'\n%s"
#define TK_D_DUPLICATE                                                                             \
    "duplicate", "'%s' is already declared, at %s:%u\nrename one of them; names ignore case"
#define TK_D_TOO_EARLY                                                                             \
    "too-early", "'%s' is used before it is defined\nmove its definition up; a constant cannot "   \
                 "use variables or routines"
#define TK_D_NO_MAIN                                                                               \
    "no-main", "there is no Main to start at\nadd SUB WAIT Main, with no parameters"
#define TK_D_BINDING "binding", "this cannot be bound: %s\nsee the forms in binding.h"

/* Old names and marks. */
#define TK_D_STRAY_WAS                                                                             \
    "stray-was", "%s is not saved, so it needs no 'was'\nremove 'was' and the old name"
#define TK_D_DUPLICATE_WAS                                                                         \
    "duplicate-was", "'%s' is already the old name of '%s', at %s:%u\nkeep 'was' on the one that " \
                     "takes its place"
#define TK_D_MARK_NOT_LAST                                                                         \
    "mark-not-last", "a mark is one word, at the end of its statement\nmove it there; or start a " \
                     "comment with '"
#define TK_D_STRAY_MARK                                                                            \
    "stray-mark", "#%s marks nothing here\nput it after a statement in a routine, or on the "      \
                  "first line of a block, race or all; or start a comment with '"
#define TK_D_DUPLICATE_MARK                                                                        \
    "duplicate-mark", "this routine already has the mark #%s, on line %u\ngive the new statement " \
                      "another mark; marks ignore case"

/* Types. */
#define TK_D_LONG_RANGE                                                                            \
    "long-range", "this number does not fit in a long\na long holds -2147483648 to 2147483647"
#define TK_D_FIXED_RANGE                                                                           \
    "fixed-range", "this number does not fit in a fixed\na fixed holds -32768 to just under 32768"
#define TK_D_MISMATCH "mismatch", "%s must be %s, but this is %s\n%s"
#define TK_D_OPERANDS "operands", "'%s' does not work on %s and %s\n%s"
#define TK_D_NO_VALUE                                                                              \
    "no-value", "this gives no value\nonly a FUNCTION has one; make this a statement of its own"
#define TK_D_NO_TYPE "no-type", "the type of '%s' is not known\nadd 'as' and a type"
#define TK_D_NOT_CONSTANT                                                                          \
    "not-constant", "%s must be a constant\nuse only literals, operators and other constants"
#define TK_D_NOT_ASSIGNABLE "not-assignable", "%s cannot be changed\n%s"
#define TK_D_NOT_CALLABLE                                                                          \
    "not-callable", "%s cannot be called or indexed\nonly routines, arrays and maps take ( )"
#define TK_D_UNUSED_VALUE "unused-value", "this does nothing\nto change it, add = and a value"
#define TK_D_INDEXES                                                                               \
    "indexes", "this array takes %u indexes, not %u\ngive one for each bound in its dim"
#define TK_D_MAP_KEY                                                                               \
    "map-key", "%s cannot be a map's key\nuse a number, a string, a bool, a handle or a routine"
#define TK_D_NOT_SEARCHABLE                                                                        \
    "not-searchable", "the items of %s cannot be compared\nlook at each in a for each loop"
#define TK_D_NOT_SORTABLE                                                                          \
    "not-sortable",                                                                                \
        "%s has no order to sort by\nsort numbers or strings, or records by such a field"
#define TK_D_SORT_FIELD                                                                            \
    "sort-field", "%s is a record, so it is sorted by a field\nname one, as in a.Sort %s"
#define TK_D_BOUNDS "bounds", "%s\n%s"
#define TK_D_ARGUMENTS "arguments", "%s takes %s, not %u\nit is declared as %s"
#define TK_D_NO_OVERLOAD "no-overload", "no form of %s takes these arguments\none form is %s"
#define TK_D_DEFAULT_ORDER                                                                         \
    "default-order", "'%s' follows a parameter with a default, and has none\ngive it one, or "     \
                     "move it before that parameter"
#define TK_D_RETURN "return", "%s\n%s"
#define TK_D_COUNTER_IN_USE                                                                        \
    "counter-in-use", "an outer loop already counts with '%s'\ncount with another name"
#define TK_D_NO_LOOP "no-loop", "this is not inside %s\nuse 'return' to leave the routine"

/* Waiting. */
#define TK_D_CANNOT_WAIT "cannot-wait", "'%s' needs a routine that can wait\n%s"
#define TK_D_NOT_WAITABLE "not-waitable", "this cannot be waited for\n%s"
#define TK_D_NEEDS_WAIT "needs-wait", "%s waits, so its value is not ready\nput 'wait' before it"
#define TK_D_NEEDS_UNIT                                                                            \
    "needs-unit", "this delay has no unit\nwrite delay %s sec, or another unit: ms, jiffies or "   \
                  "hz%s"
#define TK_D_NOT_A_CALL "not-a-call", "'%s' needs a call\nname a routine, with its arguments"
#define TK_D_DEFER_WAITS "defer-waits", "%s waits, and clean-up cannot\ndefer a SUB that starts it"
#define TK_D_NO_MEMBERS "no-members", "this block is empty\nput one call on each line"
#define TK_D_ABORT_IN_BLOCK                                                                        \
    "abort-in-block", "a line of a race or an all cannot abort the routine\nleave 'abort' out, "   \
                      "and after the block write: if WaitErr <> 0 then Abort WaitErr"
#define TK_D_NO_STAGE "no-stage", "the host has no cutscenes\ngive the compiler tk_stage_module"

/* Dialogue. */
#define TK_D_OPEN_FILL                                                                             \
    "open-fill", "this { is never closed\nadd }; or, for a brace in the text, write {{"
#define TK_D_FILL "fill", "%s\n%s"
#define TK_D_EMPTY_LINE                                                                            \
    "empty-line", "there is no text after this colon\nput the words on this line"
#define TK_D_SPEAKER                                                                               \
    "speaker", "%s cannot speak\nput an actor before the colon, or nothing for narration; "        \
               "statements go on separate lines"
#define TK_D_DUPLICATE_ID                                                                          \
    "duplicate-id", "the line at %s:%u already has the id #%s\ngive this one another, or none; "   \
                    "ids ignore case"
#define TK_D_NO_DIALOGUE "no-stage", "the host has no %s\ngive the compiler %s"
#define TK_D_EMPTY_BLOCK "no-members", "this block is empty\n%s"
#define TK_D_JUMP "jump", "%s\n%s"
#define TK_D_VISITS                                                                                \
    "visits", "Visits takes the name of one of the script's routines\nwrite, for example: "        \
              "Visits(Kitchen)"

/* Limits. */
#define TK_D_TOO_MANY "too-many", "there are over %d %s\n%s"
#define TK_D_TYPE_DEPTH                                                                            \
    "type-depth", "arrays and records nest over %d deep\nkeep an index into another array instead"
#define TK_D_TOO_BIG                                                                               \
    "too-big", "the script is too big: %s\nsplit it into scripts that are loaded separately"
#define TK_D_NO_SYMBOLS                                                                            \
    "too-big", "its symbols are over %d bytes and are left out, so its saves will not load after " \
               "an edit\nsplit it into scripts that are loaded separately"
#define TK_D_GIVING_UP "giving-up", "stopping after %d errors\n"

/* Warnings. */
#define TK_D_IMPLIED_START                                                                         \
    "implied-start", "%s waits, so this starts it and goes on\nput 'start' before it to say so, "  \
                     "or 'wait' to wait for it"
#define TK_D_NO_RETURN                                                                             \
    "no-return",                                                                                   \
        "%s can reach its end without a return\nadd one; until then it gives zero, empty or none"
#define TK_D_NAMED_REM                                                                             \
    "named-rem", "a line that begins with '%s' is a comment, so it cannot set, call or declare "   \
                 "this\nchoose another name"
#define TK_D_HIDDEN_BREAK                                                                          \
    "hidden-break", "U+%04X may look like a line break, but the comment goes on after "            \
                    "it\nreplace it with an ordinary line break, or remove it"
#define TK_D_REPEATED_CASE                                                                         \
    "repeated-case", "the case on line %u already has this value, so it never matches "            \
                     "here\nremove one of them, or correct the value"
#define TK_D_ZERO_DIVISOR "zero-divisor", "this divides by zero\nit will be an error when it runs"

#endif
