/* `ticklet diff`: what a patch would do to the saves of an older script. */
#include "cli.h"

static void write_place(FILE *out, const char *before, const tk_source_place *place,
                        const char *after) {
    (void)fprintf(out, "%s%s:%lu:%lu%s", before, place->file, (unsigned long)place->line,
                  (unsigned long)place->column, after);
}

void write_patch_note(FILE *out, const char *path, const tk_patch_note *note) {
    static const char *const kinds[] = {"dropped", "defaulted", "rerun",
                                        "skipped", "guessed",   "lost"};
    bool has_old = note->old_place.line != 0;
    if (note->place.line || has_old) {
        write_place(out, "", note->place.line ? &note->place : &note->old_place, ": ");
    } else {
        (void)fprintf(out, "%s: ", path);
    }
    (void)fprintf(out, "%s: %s", kinds[note->kind], note->message);
    if (note->tasks > 1) {
        (void)fprintf(out, " (%lu tasks)", (unsigned long)note->tasks);
    }
    (void)fputc('\n', out);
    if (note->place.line && has_old) {
        write_place(out, "  it was at ", &note->old_place, "\n");
    }
    if (*note->fix) {
        (void)fprintf(out, "  fix: %s\n", note->fix);
    }
}

static void print_difference(const tk_patch_note *note, void *new_path) {
    write_patch_note(stdout, new_path, note);
}

int diff_command(const options *opts) {
    tk_bytecode old = read_checked_program(opts->files[0]);
    tk_bytecode new = read_checked_program(opts->files[1]);
    bool loads = old.bytes && new.bytes;
    if (loads) {
        loads = tk_script_diff(&(tk_script_diff_def){.old_bytecode = old.bytes,
                                                     .old_bytecode_size = old.size,
                                                     .new_bytecode = new.bytes,
                                                     .new_bytecode_size = new.size,
                                                     .on_note = print_difference,
                                                     .user = opts->files[1]});
        (void)printf(loads ? "Every save of %s loads in %s.\n"
                           : "Some saves of %s would be refused by %s.\n",
                     opts->files[0], opts->files[1]);
    }
    tk_bytecode_free(old);
    tk_bytecode_free(new);
    return loads ? EXIT_OK : EXIT_ERROR;
}
