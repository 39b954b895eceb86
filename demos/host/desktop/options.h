/* Command-line options, from a table that also gives --help. */
#ifndef HOST_DESKTOP_OPTIONS_H
#define HOST_DESKTOP_OPTIONS_H

#include <ticklet/base.h>

#define HOST_EXIT_USAGE 2

/* Set one of flag, number and text. What is not on the command line keeps its value. */
typedef struct host_option {
    const char *name;  /* "--frames" */
    const char *value; /* "N", for --help; for text, "a|b" allows only those words */
    const char *help;
    bool *flag;
    uint32_t *number;
    const char **text;
    bool *is_given; /* optional: set if the command line has it */
} host_option;

/* The table ends with a zeroed entry. Takes "--name value" and "--name=value". Exits with 0 after
 * --help, which prints `about` too, and with HOST_EXIT_USAGE after naming a bad argument. */
void host_parse_options(int argc, char **argv, const char *program, const char *about,
                        const host_option *options);

/* Names a bad argument in the same way, and exits. */
__attribute__((format(printf, 2, 3))) _Noreturn void host_refuse_usage(const char *program,
                                                                       const char *format, ...);

/* False unless the text is all digits, and fits. */
bool host_read_number(const char *text, uint32_t *number);

#endif
