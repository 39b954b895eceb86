/* `ticklet lsp`: the language server, on standard input and output. */
#include "cli.h"

#ifdef TICKLET_HAS_LSP
#include "lsp/lsp.h"
#include "protocol/channel.h"

static void send_to_editor(json_t *message, void *channel) {
    (void)tk_channel_send(channel, message);
}

int lsp_command(const options *opts) {
    (void)opts;
    tk_channel channel = tk_channel_of_stdio();
    tk_lsp *server = tk_lsp_create(&(tk_lsp_def){.modules = cli_modules,
                                                 .module_count = cli_module_count,
                                                 .send = send_to_editor,
                                                 .user = &channel});
    bool is_idle = false;
    for (bool goes_on = true; goes_on;) {
        json_t *message = NULL;
        tk_read_result result = tk_channel_receive(&channel, is_idle ? TK_FOREVER : 0, &message);
        is_idle = result == TK_READ_NOTHING;
        if (is_idle) {
            tk_lsp_publish(server);
        } else if (result == TK_READ_BAD_JSON || result == TK_READ_BAD_HEADER) {
            tk_lsp_reject(server, channel.reader.error);
        } else {
            goes_on = result == TK_READ_MESSAGE && tk_lsp_handle(server, message);
        }
    }
    tk_channel_close(&channel);
    return tk_lsp_destroy(server) ? EXIT_OK : EXIT_ERROR;
}

#else

int lsp_command(const options *opts) {
    (void)opts;
#ifdef TICKLET_HAS_JSON
    (void)fputs("ticklet: error: lsp needs a static Ticklet; build without TICKLET_SHARED\n",
                stderr);
#else
    (void)fputs("ticklet: error: lsp needs the Jansson library, and this build lacks it; install "
                "libjansson-dev, and build again\n",
                stderr);
#endif
    return EXIT_ERROR;
}

#endif
