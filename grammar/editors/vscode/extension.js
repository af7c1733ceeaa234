// @ts-check
"use strict";

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * Starts `ntlc lsp`. It gets Lua files too, and ignores those that no `.extern` names.
 * @returns {Promise<void>}
 */
function activate() {
    const settings = workspace.getConfiguration("ntl");
    /** @type {string[]} */
    const options = settings.get("arguments", []);
    client = new LanguageClient(
        "ntl",
        "NTL",
        { command: settings.get("compiler", "ntlc"), args: ["lsp", ...options] },
        {
            documentSelector: [{ language: "ntl" }, { language: "lua", scheme: "file" }],
            initializationOptions: { renameAddsWas: settings.get("renameAddsWas", true) },
        }
    );
    return client.start();
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
    return client && client.stop();
}

module.exports = { activate, deactivate };
