// What the extension uses of the two modules that Debian does not package, so that tsc can check it
// without npm.
declare module "vscode" {
    export const workspace: {
        getConfiguration(section: string): { get<T>(name: string, fallback: T): T };
    };
}

declare module "vscode-languageclient/node" {
    export class LanguageClient {
        constructor(
            id: string,
            name: string,
            server: { command: string; args?: string[] },
            options: {
                documentSelector: { language: string; scheme?: string }[];
                initializationOptions?: unknown;
            }
        );
        start(): Promise<void>;
        stop(): Promise<void>;
    }
}
