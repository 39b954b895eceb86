/* The formatter, and the writer of `declare` files. */
#define _XOPEN_SOURCE 700
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../cli/cli.h"
#include "support/cases.h"
#include "vm/bytecode_reader.h"

static void ignore(UNUSED const tk_diagnostic *diagnostic, UNUSED void *user) {
}

static char *format(const char *source) {
    return tk_source_format(&(tk_compile_def){.source = source, .on_diagnostic = ignore});
}

static void assert_formats(const char *source, const char *wanted) {
    for (int pass = 0; pass < 2; pass++) {
        char *text = format(pass ? wanted : source);
        assert_non_null(text);
        assert_string_equal(text, wanted);
        tk_source_free(text);
    }
}

TEST(blocks_are_indented_and_operators_spaced) {
    assert_formats("type T\nx,y as long\nend type\nenum E\nA,B\nend enum\n  SUB WAIT Main\n"
                   "select case 1+-2\ncase is<3\nMove -3,a-b,( 1 )*f( 2 ) . x\nend select\n"
                   "choose\noption  once :Hi\ndelay 3sec\nend choose\nEND SUB",
                   "type T\n    x, y as long\nend type\nenum E\n    A, B\nend enum\nSUB WAIT Main\n"
                   "    select case 1 + -2\n    case is < 3\n        Move -3, a - b, (1) * f(2).x\n"
                   "    end select\n    choose\n    option once: Hi\n        delay 3 sec\n"
                   "    end choose\nEND SUB\n");
}

TEST(comments_marks_and_text_are_kept) {
    assert_formats(
        "SUB Main\n'one  \nif a'two\nprint [1, ' three\n2\n]   #m ' four\n'five\nelse\n"
        "a( 1 ):  It's  {n+1}  #id\nprint $\"{ a+b }  \",\"x  y\"\nrem six\nend if\n"
        "END SUB\n\n\n",
        "SUB Main\n    'one\n    if a 'two\n        print [1, ' three\n            2\n"
        "        ]   #m ' four\n    'five\n    else\n        a( 1 ): It's  {n+1}  #id\n"
        "        print $\"{ a+b }  \", \"x  y\"\n        rem six\n    end if\nEND SUB\n");
}

TEST(a_bom_and_line_ends_are_kept) {
    assert_formats("\xEF\xBB\xBFSUB Main\r\n\xC2\xA0print 1\nEND SUB",
                   "\xEF\xBB\xBFSUB Main\r\n    print 1\r\nEND SUB\r\n");
    assert_formats(" \n\n", "");
}

TEST(only_a_syntax_error_stops_the_formatter) {
    assert_null(format("SUB Main\nif a\nEND SUB\n"));
    assert_formats("include  \"missing.tks\"\ndim a=b\n", "include \"missing.tks\"\ndim a = b\n");
}

static char *contents_of(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = calloc(1, 1 << 20);
    assert_true(file && text);
    assert_in_range(fread(text, 1, 1 << 20, file), 0, (1 << 20) - 1);
    (void)fclose(file);
    return text;
}

static tk_bytecode compile_as(const char *path, const char *source) {
    return tk_compile(&(tk_compile_def){.path = path,
                                        .source = source,
                                        .modules = cli_modules,
                                        .module_count = cli_module_count,
                                        .on_diagnostic = ignore});
}

/* The identity covers the code and the symbols. Only the columns in the line tables may differ. */
static void assert_same_program(tk_bytecode a, tk_bytecode b) {
    tk_bytecode_reader readers[2];
    assert_null(tk_verify_bytecode(&readers[0], a.bytes, a.size));
    assert_null(tk_verify_bytecode(&readers[1], b.bytes, b.size));
    assert_int_equal(readers[0].fingerprint, readers[1].fingerprint);
    assert_int_equal(readers[0].identity, readers[1].identity);
    tk_bytecode_free(a);
    tk_bytecode_free(b);
}

static void drop_blanks(char *text) {
    char *end = text;
    for (; *text; text++) {
        *end = *text;
        end += !strchr(" \t\r\n", *text);
    }
    *end = '\0';
}

static int compiled_count;

static int check_script(const char *path, UNUSED const struct stat *info, int kind) {
    const char *dot = strrchr(path, '.');
    if (kind != FTW_F || !dot || strcmp(dot, ".tks") != 0) {
        return 0;
    }
    char *source = contents_of(path);
    char *text = format(source);
    tk_bytecode before = compile_as(path, source);
    if (before.bytes && !text) {
        fail_msg("%s compiles, but is not formatted", path);
    }
    if (before.bytes) {
        assert_same_program(before, compile_as(path, text));
        compiled_count++;
    }
    if (text) {
        assert_formats(text, text);
        drop_blanks(source);
        drop_blanks(text);
        assert_string_equal(source, text);
    }
    tk_source_free(text);
    free(source);
    return 0;
}

TEST(every_script_keeps_its_code_and_is_settled_by_one_pass) {
    assert_int_equal(ftw(SOURCE_DIR "/tests", check_script, 16), 0);
    assert_int_equal(ftw(SOURCE_DIR "/demos", check_script, 16), 0);
    assert_int_equal(ftw(SOURCE_DIR "/examples", check_script, 16), 0);
    assert_true(compiled_count > 100);
}

static void nothing(UNUSED tk_host_call *call) {
}

static const tk_host_wait opening = {0};
static const tk_binding bindings[] = {
    TK_BIND_TYPE("door"),
    TK_BIND_CONSTANT("LOUD as long", INT32_MIN),
    TK_BIND_CONSTANT("TINY as fixed", -1),
    TK_BIND_CONSTANT("HUGE as fixed", INT32_MAX),
    TK_BIND_CONSTANT("DEMO as bool", 1),
    TK_BIND_OBJECT("Gate as door", 3),
    TK_BIND_FUNCTION("Play(sound as long, volume as long = LOUD)", nothing),
    TK_BIND_FUNCTION("Sum(terms as long...) as long", nothing),
    TK_BIND_PROPERTY("door.Locked as bool", nothing, nothing),
    TK_BIND_PROPERTY("Gold as long", nothing, NULL),
    TK_BIND_WAIT("door.Open() as bool", &opening)};
static const tk_module game = TK_MODULE(bindings);
static const tk_module *const game_only[] = {&game};

#define USES                                                                                       \
    "SUB WAIT Main\nPlay Sum(Gold, 2)\nGate.Locked = wait Gate.Open\nprint TINY, HUGE, DEMO\n"     \
    "END SUB\n"

TEST(declarations_give_the_code_that_the_modules_give) {
    char path[] = "declared-XXXXXX";
    char source[200];
    assert_int_equal(close(mkstemp(path)), 0);
    assert_true(tk_declarations_write(path, game_only, 1));
    (void)snprintf(source, sizeof source, USES "include \"%s\"\n", path);
    assert_same_program(
        tk_compile(&(tk_compile_def){.source = source}),
        tk_compile(&(tk_compile_def){.source = USES, .modules = game_only, .module_count = 1}));
    char *text = contents_of(path);
    assert_non_null(strstr(text, "\ndeclare readonly property Gold as long\n"));
    assert_non_null(strstr(text, "\ndeclare function wait door.Open() as bool\n"));
    assert_formats(text, text);
    free(text);
    assert_int_equal(remove(path), 0);
}

TEST(a_declared_constant_needs_a_plain_value_of_its_type) {
    static const char *const wrong[] = {
        "declare const A as long",         "declare const A as fixed = 2",
        "declare const A as long = 1 + 2", "declare const A as long = 2147483648",
        "declare const A as string = 1",   "declare const A = 1",
        "declare const A as bool = -true", "declare const"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_null(compile_as("wrong.tks", wrong[i]).bytes);
    }
}

TEST(a_script_is_never_written_over) {
    char path[] = "declared-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, USES, strlen(USES)), strlen(USES));
    assert_int_equal(close(file), 0);
    assert_false(tk_declarations_write(path, game_only, 1));
    assert_false(tk_declarations_write("no/such/folder.tks", game_only, 1));
    char *text = contents_of(path);
    assert_string_equal(text, USES);
    free(text);
    assert_int_equal(remove(path), 0);
}
