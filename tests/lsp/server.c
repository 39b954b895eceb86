/* The language server's answers about one open document. In each source, @ marks the cursor. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../cli/cli.h"
#include "lsp/lsp.h"
#include "protocol/framing.h"
#include "support/cases.h"

#define URI "file:///a%20b/game.tks"
#define IN_MAIN(body) "dim cook as actor\nSUB WAIT Main\n" body "\nEND SUB\n"

static tk_lsp *server;
static json_t *last; /* the latest message from the server */
static char text[8192];
static int line, column;

static void keep_message(json_t *message, UNUSED void *user) {
    assert_non_null(message);
    json_decref(last);
    last = message;
}

static json_t *field(const json_t *object, const char *key) {
    return json_object_get(object, key);
}

static void send(const char *method, json_t *params, bool is_request) {
    assert_true(tk_lsp_handle(server, json_pack("{ss so so*}", "method", method, "params", params,
                                                "id", is_request ? json_integer(1) : NULL)));
}

static void open_text(const char *source) {
    size_t cursor = strcspn(source, "@");
    line = column = 0;
    for (size_t i = 0; i < cursor; i++) {
        uint8_t byte = (uint8_t)source[i];
        line += byte == '\n';
        column = byte == '\n' ? 0 : column + ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
    }
    memmove(text, source, cursor);
    const char *rest = source + cursor + (source[cursor] == '@');
    memmove(text + cursor, rest, strlen(rest) + 1);
    if (server) {
        (void)tk_lsp_destroy(server);
    }
    server = tk_lsp_create(&(tk_lsp_def){cli_modules, cli_module_count, keep_message, NULL, true});
    send("initialize",
         json_loads("{\"capabilities\": {\"workspace\": {\"workspaceEdit\": {\"documentChanges\": "
                    "true, \"changeAnnotationSupport\": {}}}}}",
                    0, NULL),
         true);
    send("textDocument/didOpen", json_pack("{s{ss ss}}", "textDocument", "uri", URI, "text", text),
         false);
}

static json_t *ask_with_name(const char *what, const char *source, const char *new_name) {
    char method[64];
    (void)snprintf(method, sizeof method, "textDocument/%s", what);
    open_text(source);
    json_t *at = json_pack("{si si}", "line", line, "character", column);
    send(method,
         json_pack("{s{ss} so s{sO sO} ss}", "textDocument", "uri", URI, "position", at, "range",
                   "start", at, "end", at, "newName", new_name),
         true);
    return field(last, "result");
}

static json_t *ask(const char *what, const char *source) {
    return ask_with_name(what, source, "");
}

static bool mentions(const json_t *value, const char *part) {
    char *dump = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    bool found = dump && strstr(dump, part);
    free(dump);
    return found;
}

static bool offers(const char *source, const char *name) {
    char part[100];
    (void)snprintf(part, sizeof part, "\"label\":\"%s\"", name);
    return mentions(ask("completion", source), part);
}

static size_t offset_of(const json_t *position) {
    const char *at = text;
    for (json_int_t i = json_integer_value(field(position, "line")); i > 0; i--) {
        at = strchr(at, '\n') + 1;
    }
    for (json_int_t units = json_integer_value(field(position, "character")); units > 0;) {
        units -= (uint8_t)*at >= 0xF0 ? 2 : 1;
        while (((uint8_t) * ++at & 0xC0) == 0x80) {
        }
    }
    return (size_t)(at - text);
}

/* Applies the edits to `text`, from the last place to the first. */
static const char *apply(json_t *edits) {
    assert_true(json_array_size(edits) > 0);
    while (json_array_size(edits)) {
        size_t latest = 0;
        size_t start = 0;
        for (size_t i = 0; i < json_array_size(edits); i++) {
            size_t at = offset_of(field(field(json_array_get(edits, i), "range"), "start"));
            latest = at >= start ? i : latest;
            start = at >= start ? at : start;
        }
        const json_t *added = field(json_array_get(edits, latest), "newText");
        size_t end = offset_of(field(field(json_array_get(edits, latest), "range"), "end"));
        memmove(text + start + json_string_length(added), text + end, strlen(text + end) + 1);
        memcpy(text + start, json_string_value(added), json_string_length(added));
        (void)json_array_remove(edits, latest);
    }
    return text;
}

static const char *fixed(const char *source) {
    json_t *action = json_array_get(ask("codeAction", source), 0);
    return apply(field(field(field(action, "edit"), "changes"), URI));
}

static const char *renamed(const char *source, const char *name) {
    json_t *result = ask_with_name("rename", source, name);
    json_t *edits = field(json_array_get(field(result, "documentChanges"), 0), "edits");
    return result ? apply(edits ? edits : field(field(result, "changes"), URI))
                  : json_string_value(field(field(last, "error"), "message"));
}

TEST(every_built_in_has_documentation_and_none_is_stale) {
    static bool is_used[1000];
    for (size_t m = 0; m < cli_module_count; m++) {
        for (size_t i = 0; i < cli_modules[m]->count; i++) {
            char name[100];
            assert_int_equal(sscanf(cli_modules[m]->bindings[i].declaration, "%99[^( ]", name), 1);
            const tk_builtin_doc *doc = tk_find_builtin_doc(NULL, name);
            if (!doc) {
                fail_msg("lsp/builtin_docs.c lacks %s", name);
            }
            is_used[doc - tk_builtin_docs] = true;
        }
    }
    for (size_t i = 0; tk_builtin_docs[i].names; i++) {
        if (!is_used[i]) {
            fail_msg("no module has %s", tk_builtin_docs[i].names);
        }
    }
}

TEST(columns_count_utf16_units) {
    open_text("\xEF\xBB\xBF"
              "dim a = \"\xF0\x9F\x98\x80\xC3\xA9\" & nope\r\n");
    tk_lsp_publish(server);
    assert_true(mentions(last, "\"start\":{\"line\":0,\"character\":17},\"end\":{\"line\":0,"
                               "\"character\":21}"));
}

TEST(members_are_offered_in_unfinished_code) {
    assert_true(offers(IN_MAIN("cook.@"), "WalkTo"));
    assert_false(offers(IN_MAIN("cook.@"), "Main"));
    assert_true(offers(IN_MAIN("if Abs(cook.Entity.V@"), "VX"));
    assert_true(offers(IN_MAIN("cook: I am {cook.@"), "Name"));
    assert_true(offers(IN_MAIN("dim a(3) as long\na.@"), "Append"));
    assert_true(offers(IN_MAIN("dim m as map(long, long)\nm.@"), "Contains"));
    assert_false(offers(IN_MAIN("dim m as map(long, long)\nm.@"), "keys"));
    assert_true(offers("enum Mood\nCALM\nend enum\nSUB A\nprint Mood.@", "CALM"));
    assert_true(offers(
        "include \"gone.tks\"\ntype T\nhp as long\nend type\nSUB A(t() as T)\nt(0).@", "hp"));
}

TEST(names_are_offered_where_they_are_in_scope) {
#define SCOPES(a, b)                                                                               \
    "SUB A(p as long)\nfor each e in [1]\ndim inner = 1\n" a "\nnext\n" b                          \
    "\ndim late = 2\nEND SUB\n"
    assert_true(offers(SCOPES("@", ""), "e") && offers(SCOPES("print i@", ""), "inner"));
    assert_true(offers(SCOPES("", "@"), "p") && offers(SCOPES("", "@"), "NewActor"));
    assert_false(offers(SCOPES("", "@"), "e") || offers(SCOPES("", "@"), "inner"));
    assert_false(offers(SCOPES("", "@"), "late") || offers(SCOPES("", "") "@", "p"));
    assert_true(offers("dim a as @", "actor"));
    assert_int_equal(json_array_size(ask("completion", IN_MAIN("cook: Hello.@"))), 0);
    assert_int_equal(json_array_size(ask("completion", IN_MAIN("' cook.@"))), 0);
    assert_int_equal(json_array_size(ask("completion", IN_MAIN("print \"cook.@\""))), 0);
}

TEST(names_past_the_fiftieth_error_are_known) {
    char source[2000] = "SUB A\n";
    size_t size = strlen(source);
    for (int i = 0; i < 70; i++) {
        size += (size_t)snprintf(source + size, sizeof source - size, i % 2 ? "n%d\n" : "%d\n", i);
    }
    (void)snprintf(source + size, sizeof source - size, "END SUB\n" IN_MAIN("cook.@"));
    assert_true(offers(source, "Say"));
}

TEST(hover_shows_a_declaration_and_its_comment) {
    assert_true(
        mentions(ask("hover", "' Rings.\r\n' Twice.\r\nSUB Ring(n as long)\r\nR@ing 1\r\nEND SUB"),
                 "SUB Ring(n as long)\\n```\\n\\nRings.\\nTwice."));
    assert_true(mentions(ask("hover", IN_MAIN("wait cook.Wa@lkTo 1")),
                         "SUB WAIT actor.WalkTo(box as long)\\n```\\n\\nWalks to the centre"));
    assert_true(
        mentions(ask("hover", "const A@ = 2 * 3 ' Six."), "const A as long = 6\\n```\\n\\nSix."));
    assert_true(mentions(ask("hover", IN_MAIN("print Vis@its(Main)")), "How many times"));
    assert_true(json_is_null(ask("hover", IN_MAIN(": The ra@ce is on."))));
}

TEST(signatures_follow_the_argument) {
    assert_true(mentions(ask("signatureHelp", IN_MAIN("wait cook.WalkToXY Max(1, 2), @")),
                         "[{\"label\":[24,33]},{\"label\":[35,44]}]"));
    assert_true(mentions(last, "\"activeParameter\":1"));
    assert_true(mentions(ask("signatureHelp", IN_MAIN("cook = NewActor(\"a, b\", (1 + 2), @")),
                         "\"activeParameter\":2"));
    assert_true(mentions(ask("signatureHelp", IN_MAIN("Walkbox 1, 2, 3, 4, 5, 6, 7, 8, @")),
                         "\"activeSignature\":1,\"activeParameter\":6"));
    assert_true(json_is_null(ask("signatureHelp", IN_MAIN("print Abs(1) + @"))));
}

TEST(quick_fixes_mend_the_line) {
    assert_string_equal(fixed(IN_MAIN("@cok.Stop")), IN_MAIN("cook.Stop"));
    assert_string_equal(fixed(IN_MAIN("@cook.Sya \"a\"")), IN_MAIN("cook.Say \"a\""));
    assert_string_equal(fixed(IN_MAIN("@treasure = 1")), IN_MAIN("dim treasure = 1"));
    assert_string_equal(fixed(IN_MAIN("@print 1 != 2")), IN_MAIN("print 1 <> 2"));
    assert_string_equal(fixed(IN_MAIN("@print 5%2")), IN_MAIN("print 5 mod 2"));
    assert_string_equal(fixed(IN_MAIN("@delay 2 ' c")), IN_MAIN("delay 2 sec ' c"));
    assert_string_equal(fixed(IN_MAIN("@ActorAt(1, 2).Say \"a\"")),
                        IN_MAIN("wait ActorAt(1, 2).Say \"a\""));
    assert_string_equal(fixed(IN_MAIN("@print \xE2\x80\x9Cx\xE2\x80\x9D")), IN_MAIN("print \"x\""));
    assert_string_equal(fixed("SUB A\n@delay(1)\nEND SUB"), "SUB WAIT A\ndelay(1)\nEND SUB");
    assert_string_equal(fixed(IN_MAIN("  @if true\n    print\n  else\n    print\n  print 1")),
                        IN_MAIN("  if true\n    print\n  else\n    print\n  end if\n  print 1"));
}

TEST(rename_reaches_every_use_and_leaves_a_was) {
    assert_string_equal(
        renamed(
            "dim n@(3) as long was a\nSUB WAIT A\n: n {N(0)}\nEND SUB\nSUB B(n as long)\nEND SUB",
            "m"),
        "dim m(3) was n as long was a\nSUB WAIT A\n: n {m(0)}\nEND SUB\nSUB B(n as long)\nEND SUB");
    assert_true(mentions(last, "\"needsConfirmation\":true"));
    assert_string_equal(
        renamed("SUB WAIT A@\ndim r as routine = A\nprint Visits(A)\njump A\nEND SUB", "B"),
        "SUB WAIT B was A\ndim r as routine = B\nprint Visits(B)\njump B\nEND SUB");
    assert_string_equal(renamed("SUB A\nfor i = 1 to 2\nprint i@\nnext i\nEND SUB", "k"),
                        "SUB A\nfor k = 1 to 2\nprint k\nnext k\nEND SUB");
    assert_string_equal(renamed("enum E@\nX\nend enum\ndim m as map(E, E), v = E.X", "F"),
                        "enum F was E\nX\nend enum\ndim m as map(F, F), v = F.X");
    assert_string_equal(renamed("enum E\nX@\nend enum\ndim v = E.X, w = X", "Y"),
                        "enum E\nY was X\nend enum\ndim v = E.Y, w = Y");
    assert_string_equal(
        renamed("type T\nhp as long\nend type\nSUB A(t() as T)\nt.Sort hp@\nt(0).hp += 1\nEND SUB",
                "up"),
        "type T\nup was hp as long\nend type\nSUB A(t() as T)\nt.Sort up\nt(0).up += 1\nEND SUB");
}

TEST(rename_refuses_what_would_change_the_meaning) {
#define TWO "dim a@ = 1\nSUB S(b as long)\nprint a, b, Now\nEND SUB\n"
    assert_string_equal(renamed(TWO, "b"), "'b' already means something else here");
    assert_string_equal(renamed(TWO, "Now"), "'Now' already means something else here");
    assert_string_equal(renamed(TWO, "next"), "'next' is a reserved word");
    assert_non_null(strstr(renamed(TWO, "a b"), "a name has"));
    assert_non_null(strstr(renamed(TWO "dim c = ) a", "d"), "mend the error at"));
    assert_non_null(strstr(renamed("dim a = No@w", "b"), "own names"));
}

TEST(formatting_edits_only_the_lines_that_change) {
    assert_int_equal(json_array_size(ask("formatting", "SUB A\nprint\nEND SUB\n")), 1);
    assert_string_equal(apply(ask("formatting", "SUB A\r\nprint\r\n END SUB")),
                        "SUB A\r\n    print\r\nEND SUB\r\n");
    assert_string_equal(apply(ask("formatting", "dim a = 1\n\n  ")), "dim a = 1\n");
}
