-- Drives `ticklet lsp` with Neovim's own client, in the game that tests/lsp/run has laid out.
-- luacheck: globals vim
local function expect(actual, wanted)
    if not vim.deep_equal(actual, wanted) then
        error(vim.inspect(actual) .. " is not " .. vim.inspect(wanted), 2)
    end
end

local function await(what, condition)
    assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function run()
    vim.o.hidden = true
    vim.cmd("edit " .. vim.fn.fnameescape("rooms/café 100%.tks"))
    local room = vim.api.nvim_get_current_buf()
    local exit_code
    local id = vim.lsp.start_client({
        cmd = { os.getenv("TICKLET"), "lsp" },
        flags = { debounce_text_changes = 0 },
        on_exit = function(code) exit_code = code end,
    })
    local client = vim.lsp.get_client_by_id(id)
    vim.lsp.buf_attach_client(room, id)
    await("the server", function() return client.initialized end)

    local function ask(method, line, character, params)
        params = params or {}
        params.textDocument = { uri = vim.uri_from_bufnr(room) }
        params.position = { line = line, character = character }
        params.range = { start = params.position, ["end"] = params.position }
        local answer = assert(client.request_sync(method, params, 60000, room))
        expect(answer.err, nil)
        return answer.result
    end
    local function line_of(buffer, line)
        return vim.api.nvim_buf_get_lines(buffer, line, line + 1, true)[1]
    end
    local function await_errors(count)
        await(count .. " errors", function() return #vim.diagnostic.get() == count end)
    end
    local function fix(line)
        local actions = ask("textDocument/codeAction", line, 0, { context = { diagnostics = {} } })
        vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
    end

    -- The room alone would have more errors. This one lies after an emoji.
    await_errors(1)
    local typo = vim.diagnostic.get(room)[1]
    expect(line_of(room, 2):sub(typo.col + 1, typo.end_col), "coinz")
    fix(2)
    expect(line_of(room, 2), 'print "😀", coins')
    await_errors(0)

    vim.api.nvim_buf_set_text(room, 2, #'print "😀", ', 2, #'print "😀", ', { "cook., " })
    await_errors(1)
    local labels = vim.tbl_map(function(item) return item.label end,
        ask("textDocument/completion", 2, 17))
    expect(vim.tbl_contains(labels, "WalkTo"), true)
    vim.api.nvim_buf_set_text(room, 2, #'print "😀", ', 2, #'print "😀", cook., ', { "" })
    await_errors(0)

    expect(ask("textDocument/hover", 1, 10).contents.value,
        "```tks\nSUB WAIT Kitchen\n```\n\nWhere the cook is.")
    expect(ask("textDocument/signatureHelp", 3, 22).activeParameter, 1)
    local definition = ask("textDocument/definition", 2, 13)
    expect(vim.uri_to_fname(definition.uri), vim.fn.fnamemodify("main.tks", ":p"))
    expect(ask("ticklet/mainScript", 0, 0), vim.uri_to_fname(definition.uri))
    expect(definition.range.start, { line = 0, character = 4 }) -- the BOM takes no column
    expect(#ask("textDocument/references", 2, 13, { context = { includeDeclaration = true } }), 3)
    local outline = ask("textDocument/documentSymbol", 0, 0)
    expect({ #outline, outline[1].name, outline[1].range["end"].line }, { 1, "Kitchen", 4 })
    expect(ask("workspace/symbol", 0, 0, { query = "cns" })[1].name, "coins")

    vim.lsp.util.apply_text_edits(ask("textDocument/formatting", 0, 0), room, "utf-16")
    expect(line_of(room, 2), '    print "😀", coins')

    local rename = ask("textDocument/rename", 2, 17, { newName = "gold" })
    vim.lsp.util.apply_workspace_edit(rename, "utf-16")
    local main = vim.uri_to_bufnr(definition.uri)
    vim.lsp.buf_attach_client(main, id)
    expect(line_of(room, 2), '    print "😀", gold')
    if not rename.changeAnnotations then
        expect(line_of(main, 0), "dim gold as long, cook as actor")
        fix(2)
    end
    expect(line_of(main, 0), "dim gold was coins as long, cook as actor")

    -- An unsaved edit of one file shows in another.
    vim.api.nvim_buf_set_lines(main, 0, 1, true, { "dim gold as long" })
    await("the room's error", function()
        local first = vim.diagnostic.get(room)[1]
        return first and first.message:find("'cook' is not declared")
    end)

    client.stop()
    await("the exit", function() return exit_code end)
    expect(exit_code, 0)
end

local passed, fault = xpcall(run, debug.traceback)
io.stdout:write(passed and "\nNeovim passed\n" or "\n" .. fault .. "\n")
vim.cmd(passed and "qall!" or "cquit")
