-- Opens a manifest with the manual's set-up, and prints what the language server does for it.
vim.lsp.config("fieldguide", {
  cmd = { "fieldguide", "lsp" },
  filetypes = { "yaml", "json" },
  root_markers = { ".git" },
})
vim.lsp.enable("fieldguide")

---@param holds fun(): boolean
local function await(holds)
  assert(vim.wait(60000, holds), "the server did not answer")
end

---@param method string
---@param line integer
---@param column integer
---@return table
local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 60000))
  return answer.result
end

vim.o.virtualedit = "onemore"
vim.cmd.edit(arg[1])
await(function() return #vim.diagnostic.get(0) > 0 end)
local problem = vim.diagnostic.get(0)[1]
print("diagnostic: " .. problem.lnum + 1 .. " " .. problem.message)

vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col })
vim.lsp.buf.code_action({ apply = true })
await(function() return #vim.diagnostic.get(0) == 0 end)
print("hover: " .. ask("textDocument/hover", 13, 8).contents.value)

vim.api.nvim_buf_set_lines(0, -1, -1, false, { "        por" })
for _, item in ipairs(ask("textDocument/completion", 16, 10)) do
  if item.label == "ports" then
    vim.api.nvim_buf_set_lines(0, -2, -1, false, { "        " })
    vim.api.nvim_win_set_cursor(0, { 16, 8 })
    vim.snippet.expand(item.textEdit.newText)
  end
end
vim.cmd.write()
