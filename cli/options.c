/* Parses and validates a subcommand's options and file names. */
#include <ctype.h>
#include <string.h>

#include "cli.h"

#define MAX_RATE 100000
#define MAX_PICKS 100000000
#define MAX_SECONDS 1000000

/* Appends all leading digits to `*value`. Returns how many there were, or zero on overflow. */
static int read_digits(const char **text, uint32_t *value) {
    int count = 0;
    for (; isdigit((unsigned char)**text); ++*text, count++) {
        uint32_t digit = (uint32_t)(**text - '0');
        if (*value > (UINT32_MAX - digit) / 10) {
            return 0;
        }
        *value = *value * 10 + digit;
    }
    return count;
}

static bool read_whole_number(const char *text, uint32_t *value) {
    *value = 0;
    return read_digits(&text, value) && !*text;
}

static bool equals_lower_case(const char *text, const char *lower_case) {
    for (; *text && tolower((unsigned char)*text) == *lower_case; text++) {
        lower_case++;
    }
    return !*text && !*lower_case;
}

static bool read_rate(const char *text, tk_duration *period) {
    uint32_t cycles = 0;
    uint32_t seconds = 1;
    text = equals_lower_case(text, "ntsc") ? "60" : equals_lower_case(text, "pal") ? "50" : text;
    bool valid = read_digits(&text, &cycles);
    if (*text == '/') {
        valid = valid && read_whole_number(text + 1, &seconds);
        text = "";
    } else if (*text == '.') {
        text++;
        int decimals = read_digits(&text, &cycles);
        valid = valid && decimals > 0 && decimals <= 6;
        for (; valid && decimals > 0; decimals--) {
            seconds *= 10;
        }
    }
    *period = tk_duration_of_ratio(cycles, seconds);
    return valid && !*text && seconds > 0 && cycles >= seconds &&
           cycles <= (uint64_t)seconds * MAX_RATE && tk_duration_valid(*period);
}

static bool set_rate(options *parsed, const char *text) {
    return read_rate(text, &parsed->frame);
}

static bool set_settle_every(options *parsed, const char *text) {
    return read_rate(text, &parsed->settle_every);
}

static bool set_frames(options *parsed, const char *text) {
    parsed->has_frames = true;
    return read_whole_number(text, &parsed->frames);
}

static bool set_seed(options *parsed, const char *text) {
    return read_whole_number(text, &parsed->seed);
}

static bool set_picks(options *parsed, const char *text) {
    return read_whole_number(text, &parsed->picks) && parsed->picks > 0 &&
           parsed->picks <= MAX_PICKS;
}

static bool set_seconds(options *parsed, const char *text) {
    return read_whole_number(text, &parsed->seconds) && parsed->seconds > 0 &&
           parsed->seconds <= MAX_SECONDS;
}

static bool set_trace(options *parsed, const char *text) {
    parsed->trace = text;
    return *text != '\0';
}

static bool set_skip(options *parsed, const char *unused) {
    (void)unused;
    parsed->skip = true;
    return true;
}

static bool set_watch(options *parsed, const char *unused) {
    (void)unused;
    parsed->watch = true;
    return true;
}

static bool set_output(options *parsed, const char *text) {
    parsed->output = text;
    return *text != '\0';
}

static bool set_save(options *parsed, const char *text) {
    parsed->save = text;
    return *text != '\0';
}

static bool set_load(options *parsed, const char *text) {
    parsed->load = text;
    return *text != '\0';
}

static bool set_start(options *parsed, const char *text) {
    parsed->start = text;
    return *text != '\0';
}

static bool set_language(options *parsed, const char *text) {
    parsed->language = text;
    return *text != '\0';
}

static bool set_tag(options *parsed, const char *unused) {
    (void)unused;
    parsed->tag = true;
    return true;
}

static bool set_whole_game(options *parsed, const char *unused) {
    (void)unused;
    parsed->whole_game = true;
    return true;
}

static bool set_only_checks(options *parsed, const char *unused) {
    (void)unused;
    parsed->only_checks = true;
    return true;
}

static bool set_native(options *parsed, const char *unused) {
    (void)unused;
    parsed->native = true;
    return true;
}

static bool set_array_name(options *parsed, const char *text) {
    parsed->array_name = text;
    for (const char *at = text; *at; at++) {
        if (!isalnum((unsigned char)*at) && *at != '_') {
            return false;
        }
    }
    return *text && !isdigit((unsigned char)*text);
}

typedef struct option {
    const char *command, *name;
    const char *value_hint; /* describes a valid value; null if the option takes none */
    bool (*set)(options *parsed, const char *text);
} option;

static const option known_options[] = {
    {"run", "--rate", "ntsc, pal, or 1 to 100000 frames a second", set_rate},
    {"run", "--settle-every", "ntsc, pal, or 1 to 100000 times a second", set_settle_every},
    {"run", "--frames", "a number from 0 to 4294967295", set_frames},
    {"run", "--trace", "a file's name", set_trace},
    {"run", "--seed", "a number from 0 to 4294967295", set_seed},
    {"run", "--start", "a routine's name", set_start},
    {"run", "--skip", NULL, set_skip},
    {"run", "--save", "a file's name", set_save},
    {"run", "--load", "a file's name", set_load},
    {"run", "--watch", NULL, set_watch},
    {"run", "--lang", "a .mo file's name", set_language},
    {"check", "--lang", "a .mo file's name", set_language},
    {"explore", "--picks", "a number from 1 to 100000000", set_picks},
    {"explore", "--cpu-seconds", "a number from 1 to 1000000", set_seconds},
    {"explore", "--seed", "a number from 0 to 4294967295", set_seed},
    {"explore", "--start", "a routine's name", set_start},
    {"check", "--game", NULL, set_whole_game},
    {"fmt", "--check", NULL, set_only_checks},
    {"strings", "-o", "a file's name", set_output},
    {"strings", "--tag", NULL, set_tag},
    {"build", "-o", "a file's name", set_output},
    {"build", "--name", "a C identifier", set_array_name},
    {"build", "--native", NULL, set_native},
};

static const option *find_option(const command *cmd, const char *argument) {
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof known_options / sizeof *known_options; i++) {
        const option *known = &known_options[i];
        if (!strcmp(known->command, cmd->name) && !strncmp(known->name, argument, length) &&
            !known->name[length] && (known->value_hint || !argument[length])) {
            return known;
        }
    }
    return NULL;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && equals_lower_case(dot, extension);
}

const char *set_run_option(options *parsed, const char *name, const char *value) {
    const option *known = find_option(&(command){.name = "run"}, name);
    return known->set(parsed, value) ? NULL : known->value_hint;
}

/* Returns false, after printing a usage error, if writing `path` would overwrite a script. */
static bool check_output_is_not_script(const options *parsed, const char *name, const char *path) {
    if (path && (!strcmp(path, parsed->files[0]) || has_extension(path, ".tks"))) {
        usage_error("%s %s would write over a script", name, path);
        return false;
    }
    return true;
}

bool parse_options(const command *cmd, int count, char **arguments, options *parsed) {
    bool only_files = false;
    parsed->files = arguments;
    for (int i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (only_files || argument[0] != '-') {
            arguments[parsed->file_count++] = argument;
            continue;
        }
        only_files = !strcmp(argument, "--");
        const option *known = find_option(cmd, argument);
        if (!known && !only_files) {
            usage_error("%s has no option '%s'", cmd->name, argument);
            return false;
        }
        const char *joined = strchr(argument, '=');
        const char *value = joined                                        ? joined + 1
                            : known && known->value_hint && i + 1 < count ? arguments[++i]
                                                                          : "";
        if (known && !known->set(parsed, value)) {
            usage_error("%s needs %s, not '%s'", known->name, known->value_hint, value);
            return false;
        }
    }
    if (cmd->file_count == NO_FILES) {
        return !parsed->file_count || !usage_error("%s takes no file", cmd->name);
    }
    if (parsed->file_count == 0 || (cmd->file_count && parsed->file_count != cmd->file_count)) {
        usage_error("%s needs %s", cmd->name,
                    cmd->file_count == 2 ? "two files"
                    : parsed->file_count ? "only one file"
                                         : "a file");
        return false;
    }
    if (parsed->start && parsed->load) {
        usage_error("--load goes on from where the save stopped, so it cannot have --start");
        return false;
    }
    return check_output_is_not_script(parsed, "-o", parsed->output) &&
           check_output_is_not_script(parsed, "--save", parsed->save) &&
           check_output_is_not_script(parsed, "--trace", parsed->trace);
}
