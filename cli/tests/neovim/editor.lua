-- A second, headless Neovim in a scratch project. It is set up by the manual's own lines, and driven by keys.

--- Only a failing case waits this long.
local PATIENCE_MS = 30000

---@class Editor
---@field private channel integer
---@field private root string
local Editor = {}
Editor.__index = Editor

---@param path string
---@return string
local function read(path)
    local file = assert(io.open(path, "rb"))
    local text = file:read("*a")
    file:close()
    return text
end

---@param files table<string, string> The text of each file, by its path in the project.
---@return Editor
function Editor.start(files)
    local scratch = vim.fn.tempname()
    local self = setmetatable({ root = scratch .. "/my шейдеры #1" }, Editor)
    for name, text in pairs(files) do
        self:write(name, text)
    end
    local command = { vim.v.progpath, "--clean", "--headless", "--embed", "-n" }
    self.channel = vim.fn.jobstart(command, { rpc = true, cwd = self.root, env = { XDG_STATE_HOME = scratch } })
    self:lua(assert(read("docs/editor.md"):match("```lua(.-)```"), "the manual has no Lua"))
    return self
end

function Editor:stop()
    vim.fn.jobstop(self.channel)
    vim.fn.jobwait({ self.channel }, PATIENCE_MS)
end

---@param name string
---@param text string
function Editor:write(name, text)
    local path = vim.fs.joinpath(self.root, name)
    vim.fn.mkdir(vim.fs.dirname(path), "p")
    local file = assert(io.open(path, "wb"))
    file:write(text)
    file:close()
end

---@param code string
---@param ... any What `...` is in the code.
---@return any
function Editor:lua(code, ...)
    return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

---@param keys string As in a mapping, such as `ciwname<Esc>`.
function Editor:type(keys)
    vim.rpcrequest(self.channel, "nvim_input", keys)
end

--- Waits until the editor shows what is expected, since the server's answers come in their own time.
---@generic T
---@param look fun(editor: Editor): T
---@param expected T
function Editor:expect(look, expected)
    local found
    local is_shown = vim.wait(PATIENCE_MS, function()
        found = look(self)
        return vim.deep_equal(found, expected)
    end, 10)
    if not is_shown then
        error(("expected %s\nfound %s\n%s"):format(vim.inspect(expected), vim.inspect(found), self:messages()), 2)
    end
end

--- Shows a file, and waits for the server to take it up.
---@param name string
---@param place? string Text on whose first character the cursor is put.
function Editor:open(name, place)
    self:lua("vim.cmd.edit(...)", name)
    self:expect(function()
        return self:lua("return #vim.lsp.get_clients({ bufnr = 0, name = 'shc' })")
    end, 1)
    if place then
        assert(self:lua([[return vim.fn.search("\\V" .. ..., "cw")]], place) > 0, place .. " is not in " .. name)
    end
end

--- Each of the current buffer's, as its line, its code and the text that it marks.
---@return string[]
function Editor:diagnostics()
    return self:lua([[
        local found = vim.tbl_map(function(it)
            local text = vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})
            return ("%d %s %s"):format(it.lnum + 1, it.code, table.concat(text, "\n"))
        end, vim.diagnostic.get(0))
        table.sort(found)
        return found
    ]])
end

--- The file, the line, and that line's text from the cursor on.
---@return string
function Editor:cursor()
    return self:lua([[
        local rest = vim.fn.getline("."):sub(vim.fn.col("."))
        return ("%s:%d %s"):format(vim.fs.normalize(vim.fn.expand("%:.")), vim.fn.line("."), rest)
    ]])
end

---@return string
function Editor:line()
    return self:lua("return vim.fn.getline('.')")
end

--- The words in the completion menu.
---@return string[]
function Editor:menu()
    return self:lua("return vim.tbl_map(function(item) return item.word end, vim.fn.complete_info().items)")
end

---@return string
function Editor:messages()
    return self:lua("return vim.fn.execute('messages')")
end

--- Saves every buffer, and gives the project as it then is on the disk.
---@return table<string, string>
function Editor:saved_files()
    self:lua("vim.cmd('silent wall')")
    local files = {}
    for name, kind in vim.fs.dir(self.root, { depth = math.huge }) do
        files[name] = kind == "file" and read(vim.fs.joinpath(self.root, name)) or nil
    end
    return files
end

return Editor
