-- Edits a copy of the dungeon in headless Neovim, which is set up as docs/editors.md says.
-- luacheck: globals vim

local PATIENCE_MS = 60000
local workspace = vim.env.SCRATCH .. "/donjon d'été"

---@param what string
---@param condition fun(): any
local function wait_for(what, condition)
    assert(vim.wait(PATIENCE_MS, condition, 5), "gave up waiting for " .. what)
end

---@param actual any
---@param expected any
local function assert_equal(actual, expected)
    assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

local function copy_dungeon()
    local definitions = vim.env.PROJECT .. "/defs/"
    vim.fn.delete(vim.env.SCRATCH, "rf")
    vim.fn.mkdir(workspace .. "/dungeon", "p")
    vim.fn.writefile(vim.fn.readfile(definitions .. "game.ntl"), workspace .. "/game.ntl")
    for _, name in ipairs(vim.fn.readdir(definitions .. "dungeon")) do
        local lines = vim.fn.readfile(definitions .. "dungeon/" .. name)
        vim.fn.writefile(lines, workspace .. "/dungeon/" .. name)
    end
    vim.fn.writefile({ ".include thorns.ntl;" }, workspace .. "/game.ntl", "a")
    vim.fn.writefile({ ".component Thorns {", ".handler Damage { .extern thorns.lua; } }" },
        workspace .. "/thorns.ntl")
    vim.fn.writefile({ "--[[ 🌹 ]] msg.Source:send(Damage { Amount = entity.Health.Points })" },
        workspace .. "/thorns.lua")
end

local function set_up_from_manual()
    local manual = table.concat(vim.fn.readfile(vim.env.PROJECT .. "/docs/editors.md"), "\n")
    vim.env.PATH = vim.fn.fnamemodify(vim.env.NTLC, ":h") .. ":" .. vim.env.PATH
    vim.cmd("cd " .. vim.fn.fnameescape(workspace))
    local configuration = manual:match("```lua\n(.-)```"):gsub("/path/to/ntl", vim.env.PROJECT)
    assert(loadstring(configuration))()
    vim.cmd("set hidden | filetype plugin on")
end

---@param name string
local function open(name)
    vim.cmd("edit " .. name)
    wait_for("the server", function()
        local _, client = next(vim.lsp.buf_get_clients(0))
        return client and client.initialized
    end)
end

---Puts the cursor on the first match of a Vim pattern.
---@param pattern string
local function go_to(pattern)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search(pattern, "c") > 0, pattern)
end

---@param method string
---@param more table?
---@return any
local function ask(method, more)
    local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
    local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, PATIENCE_MS)))
    assert(not answer.error, vim.inspect(answer.error))
    return answer.result
end

---@param count integer
local function wait_for_diagnostics(count)
    wait_for(count .. " diagnostics", function() return #vim.diagnostic.get() == count end)
end

local function type_in_a_script()
    open("thorns.lua")
    go_to("Amount")
    vim.cmd("normal! xp")
    wait_for_diagnostics(1)
    local diagnostic = vim.diagnostic.get(0)[1]
    assert_equal(diagnostic.code, "unknown-field")
    assert_equal(vim.fn.getline(1):sub(diagnostic.col + 1, diagnostic.end_col), "mAount")
    vim.cmd("normal! hxp")
    wait_for_diagnostics(0)

    vim.fn.append(1, "if msg. ")
    vim.cmd("normal! G$")
    local labels = vim.tbl_map(function(item) return item.label end, ask("completion"))
    assert_equal(labels, { "Source", "Amount", "Kind", "Blocked" })
    wait_for_diagnostics(1)
    vim.cmd("normal! dd")
    wait_for_diagnostics(0)
    assert_equal(vim.bo.omnifunc, "v:lua.vim.lsp.omnifunc")
end

local function look_around()
    go_to("Points")
    assert(ask("hover").contents.value:find("int32 Health.Points", 1, true))
    vim.lsp.buf.definition()
    wait_for("the jump", function() return vim.fn.expand("%:t") == "combat.ntl" end)
    assert_equal(vim.fn.expand("<cword>"), "Points")
    assert_equal(vim.bo.filetype, "ntl")

    go_to([[\.message \zsDamage]])
    local files = {}
    local places = ask("references", { context = { includeDeclaration = false } })
    for _, item in ipairs(vim.lsp.util.locations_to_items(places, "utf-16")) do
        assert(item.text:sub(item.col):find("^Damage"), item.text)
        files[vim.fn.fnamemodify(item.filename, ":t")] = true
    end
    assert(files["combat.ntl"] and files["thorns.ntl"] and files["thorns.lua"])
    assert_equal(ask("documentSymbol")[1].name, "Harm")
end

local function rename_and_format()
    go_to([[int32 \zsPoints]])
    vim.lsp.buf.rename("Life")
    wait_for("the rename", function() return vim.fn.expand("<cword>") == "Life" end)
    assert(vim.fn.getline("."):find("int32 Life .was Points", 1, true))
    open("thorns.ntl")
    local edits = ask("formatting", { options = { tabSize = 4, insertSpaces = true } })
    assert(#edits > 0)
    vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
    vim.cmd("wall")
    assert_equal(vim.fn.readfile("thorns.lua"),
        { "--[[ 🌹 ]] msg.Source:send(Damage { Amount = entity.Health.Life })" })
    for _, command in ipairs({ { "ntlc", "--check", "game.ntl" }, { "ntlc", "fmt", "--check", "thorns.ntl" } }) do
        local output = vim.fn.system(command)
        assert(vim.v.shell_error == 0, output)
    end
end

local has_passed, problem = xpcall(function()
    copy_dungeon()
    set_up_from_manual()
    type_in_a_script()
    look_around()
    rename_and_format()
end, debug.traceback)
io.stderr:write("\n", has_passed and "passed" or problem, "\n")
vim.cmd(has_passed and "qall!" or "cquit!")
