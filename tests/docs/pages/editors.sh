# shellcheck shell=bash
leave_to lsp.neovim lua
