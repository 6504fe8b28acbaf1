-- From the root of the checkout, with `shc` on PATH: nvim --clean -l cli/tests/neovim/cases.lua

assert(vim.fn.has("nvim-0.11") == 1, "this test needs Neovim 0.11 or later")
package.path = "cli/tests/neovim/?.lua;" .. package.path
local Editor = require("editor")

-- The comments before names have characters whose lengths differ in bytes, UTF-16 units and code points.
---@type table<string, string>
local PROJECT = {
    ["wesl.toml"] = [[
edition = "2026_pre"
root = "shaders"

[shc.flags]
FOG = false

[shc.packages]
noise = "vendor/noise"
]],
    ["shaders/main.wesl"] = [[
import package::lights::{Light, shade};
import noise::value::hash;

@group(0) @binding(0) var<uniform> sun: Light;

@fragment
fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
    var color = /* 🌞 é */ shade(sun, normal);
    @if(FOG) color += shade(sun, -normal);
    color *= hash(normal.x);
    return vec4f(color, 1.0);
}
]],
    -- This one is as an editor on Windows may leave it.
    ["shaders/lights.wesl"] = "\u{FEFF}" .. ([[
public struct Light {
    direction: vec3f,
    color: vec3f,
}

/* 💡 */ public fn shade(light: Light, normal: vec3f) -> vec3f {
    return light.color * max(dot(light.direction, normal), 0.0);
}
]]):gsub("\n", "\r\n"),
    ["shaders/sky.wesl"] = [[
fn sky(light: package::lights::Light) -> vec3f {
    return package::lights::shade(light, vec3f(0, 1, 0));
}
]],
    ["shaders/plain.wgsl"] = "const shade: u32 = 1.5;\n",
    ["vendor/noise/value.wesl"] = "public fn hash(x: f32) -> f32 { return fract(sin(x) * 43758.5); }\n",
}

--- The project, with one text in place of another in some of its files.
---@param names string[]
---@param old string
---@param new string
---@return table<string, string>
local function replaced(names, old, new)
    local files = vim.deepcopy(PROJECT)
    for _, name in ipairs(names) do
        files[name] = files[name]:gsub(vim.pesc(old), new)
        assert(files[name] ~= PROJECT[name], old .. " is not in " .. name)
    end
    return files
end

---@type table<string, fun(editor: Editor)>
local cases = {}

function cases.diagnostics_follow_typing(editor)
    editor:open("shaders/plain.wgsl")
    editor:expect(Editor.diagnostics, { "1 type-mismatch 1.5" })
    editor:open("shaders/main.wesl", "sun, normal")
    editor:type("cwson<Esc>")
    editor:expect(Editor.diagnostics, { "8 unknown-name son" })
    editor:type("u")
    editor:expect(Editor.diagnostics, {})
end

function cases.an_importer_follows_an_unsaved_module(editor)
    editor:open("shaders/sky.wesl")
    editor:open("shaders/lights.wesl", "normal: vec3f")
    editor:type("fvcwvec2f<Esc>j^Creturn light.color * normal.x;<Esc>:buffer sky<CR>")
    editor:expect(Editor.diagnostics, { "2 type-mismatch vec3f(0, 1, 0)" })
    editor:type(":bdelete! lights<CR>")
    editor:expect(Editor.diagnostics, {})
end

function cases.flags_come_from_the_manifest_and_then_the_settings(editor)
    editor:write("wesl.toml", (PROJECT["wesl.toml"]:gsub("false", "true")))
    editor:open("shaders/main.wesl", "-normal")
    editor:type("lcwabsent<Esc>")
    editor:expect(Editor.diagnostics, { "9 unknown-name absent" })
    editor:lua([[
        local settings = { shc = { flags = { FOG = false } } }
        vim.lsp.get_clients()[1]:notify("workspace/didChangeConfiguration", { settings = settings })
    ]])
    editor:expect(Editor.diagnostics, {})
end

function cases.definition_reaches_a_module_and_a_package(editor)
    editor:open("shaders/main.wesl", "shade(sun, normal")
    editor:type("<C-]>")
    editor:expect(Editor.cursor, "shaders/lights.wesl:6 shade(light: Light, normal: vec3f) -> vec3f {")
    editor:open("shaders/main.wesl", "hash(")
    editor:type("<C-]>")
    editor:expect(Editor.cursor, "vendor/noise/value.wesl:1 hash(x: f32) -> f32 { return fract(sin(x) * 43758.5); }")
end

function cases.completion_knows_an_imported_structure(editor)
    editor:open("shaders/main.wesl", "color *=")
    editor:type("ocolor += /* 🌞 */ sun.<C-x><C-o>")
    editor:expect(Editor.menu, { "direction", "color" })
    editor:type("<C-n><C-y>;<Esc>")
    editor:expect(Editor.line, "    color += /* 🌞 */ sun.color;")
end

function cases.completion_knows_import_paths(editor)
    editor:open("shaders/sky.wesl")
    editor:type("Oimport noise::value::<C-x><C-o>")
    editor:expect(Editor.line, "import noise::value::hash")
end

function cases.rename_reaches_closed_files_and_removed_code(editor)
    editor:open("shaders/main.wesl", "shade(sun, normal")
    editor:lua("vim.lsp.buf.rename('éclairer')")
    local users = { "shaders/main.wesl", "shaders/lights.wesl", "shaders/sky.wesl" }
    editor:expect(Editor.saved_files, replaced(users, "shade", "éclairer"))
end

function cases.rename_refuses_to_change_a_meaning(editor)
    editor:open("shaders/main.wesl", "sun: Light")
    editor:lua("vim.lsp.buf.rename('normal')")
    editor:expect(function()
        return editor:messages():match("would change what `sun` means at main.wesl:%d+")
    end, "would change what `sun` means at main.wesl:8")
    editor:expect(Editor.saved_files, PROJECT)
end

function cases.formatting_keeps_comments_line_endings_and_the_mark(editor)
    local untidy = replaced({ "shaders/lights.wesl" }, "    ", "\t ")["shaders/lights.wesl"]
    editor:write("shaders/lights.wesl", (untidy:gsub(": ", ":")))
    editor:open("shaders/lights.wesl")
    editor:lua("vim.lsp.buf.format({ async = true })")
    editor:expect(Editor.saved_files, PROJECT)
end

local failures = 0
for name, case in vim.spairs(cases) do
    local editor = Editor.start(PROJECT)
    local passed, reason = pcall(case, editor)
    editor:stop()
    io.stderr:write(passed and ("ok %s\n"):format(name) or ("FAILED %s: %s\n"):format(name, reason))
    failures = failures + (passed and 0 or 1)
end
vim.cmd.cquit({ count = math.min(failures, 1) })
